import * as vscode from "vscode";

import { isCardFile } from "./documents";

export type ServerState = "starting" | "running" | "stopped" | "off";

/** The server's `cards-lsp/status` notification. */
export interface Vocabulary {
  uri: string;
  /** An older server leaves it out. */
  isCards?: boolean;
  sources: string[];
  details: string[];
  warnings: string[];
}

/** What the cards are checked against, for someone who has not read the manual. */
function basis(sources: string[]): string {
  const rules = sources.includes("Java") ? "checked against the game" : "built-in rules";
  return sources.includes("config") ? `${rules} and your settings` : rules;
}

/** Shows, while a cards file is active, the server's state and where its vocabulary came from. */
export class Status implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Right, 100);
  private readonly listener = vscode.window.onDidChangeActiveTextEditor(() => {
    this.render();
  });
  private readonly vocabularies = new Map<string, Vocabulary>();
  private state: ServerState = "starting";

  setState(state: ServerState): void {
    this.state = state;
    this.render();
  }

  setVocabulary(vocabulary: Vocabulary): void {
    this.vocabularies.set(vscode.Uri.parse(vocabulary.uri).toString(), vocabulary);
    this.render();
  }

  dispose(): void {
    this.listener.dispose();
    this.item.dispose();
  }

  private render(): void {
    const document = vscode.window.activeTextEditor?.document;
    const vocabulary = document && this.vocabularies.get(document.uri.toString());
    if (document === undefined || !isCardFile(document) || this.state === "off" || vocabulary?.isCards === false) {
      this.item.hide();
      return;
    }
    if (this.state === "stopped") {
      this.show("$(error) Cards: stopped", ["Click to restart the server."], "cards-lsp.restart", "error");
    } else if (this.state === "starting" || vocabulary === undefined) {
      this.show("$(loading~spin) Cards: starting", ["Click to see the log."], "cards-lsp.showLog");
    } else {
      const isSound = vocabulary.warnings.length === 0;
      const text = `$(${isSound ? "check" : "warning"}) Cards: ${basis(vocabulary.sources)}`;
      const lines = ["Where the names that a card may use come from:", ...vocabulary.details, ...vocabulary.warnings];
      this.show(text, lines, "cards-lsp.showLog", isSound ? undefined : "warning");
    }
  }

  private show(text: string, lines: string[], command: string, alarm?: "error" | "warning"): void {
    this.item.name = "Cards";
    this.item.text = text;
    this.item.tooltip = lines.join("\n");
    this.item.command = command;
    this.item.backgroundColor = alarm && new vscode.ThemeColor(`statusBarItem.${alarm}Background`);
    this.item.show();
  }
}
