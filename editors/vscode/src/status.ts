import * as vscode from "vscode";

import { isCardFile } from "./documents";

export type ServerState = "starting" | "running" | "stopped" | "off";

/** The server's `cards-lsp/status` notification. */
export interface CardsStatus {
  uri: string;
  isCards: boolean;
  sources: string[];
  details: string[];
  warnings: string[];
  passedTests: number;
  failedTests: number;
  isInGit: boolean;
  canRunTests: boolean;
  canUndoAccept: boolean;
}

/** The command palette shows a command only while one of these holds for an open cards file. */
const CONTEXT_KEYS = ["isCards", "isInGit", "canRunTests", "canUndoAccept"] as const;

/** What the cards are checked against, for someone who has not read the manual. */
function basis(sources: string[]): string {
  const rules = sources.includes("Java") ? "checked against the game" : "built-in rules";
  return sources.includes("config") ? `${rules} and your settings` : rules;
}

function hasErrors(document: vscode.TextDocument): boolean {
  return vscode.languages.getDiagnostics(document.uri).some(({ severity }) => severity === vscode.DiagnosticSeverity.Error);
}

/** Shows, while a cards file is active, the server's state, whether tests pass and where its vocabulary came from. */
export class Status implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Right, 100);
  private readonly listener = vscode.Disposable.from(
    vscode.window.onDidChangeActiveTextEditor(this.render.bind(this)),
    vscode.workspace.onDidCloseTextDocument(this.render.bind(this)),
    vscode.languages.onDidChangeDiagnostics(this.render.bind(this)),
  );
  private readonly files = new Map<string, CardsStatus>();
  private readonly context = new Map<string, boolean>();
  private state: ServerState = "starting";

  setState(state: ServerState): void {
    this.state = state;
    this.render();
  }

  setCards(cards: CardsStatus): void {
    this.files.set(vscode.Uri.parse(cards.uri).toString(), cards);
    this.render();
  }

  dispose(): void {
    this.listener.dispose();
    this.item.dispose();
  }

  private updateContext(): void {
    const open = this.state === "running" ? vscode.workspace.textDocuments.flatMap(({ uri }) => this.files.get(uri.toString()) ?? []) : [];
    for (const key of CONTEXT_KEYS) {
      const holds = open.some((cards) => cards.isCards && cards[key]);
      if (this.context.get(key) !== holds) {
        this.context.set(key, holds);
        void vscode.commands.executeCommand("setContext", `cards-lsp.${key}`, holds);
      }
    }
  }

  private render(): void {
    this.updateContext();
    const document = vscode.window.activeTextEditor?.document;
    const cards = document && this.files.get(document.uri.toString());
    if (document === undefined || !isCardFile(document) || this.state === "off" || cards?.isCards === false) {
      this.item.hide();
      return;
    }
    if (this.state === "stopped") {
      this.show("$(error) Cards: stopped", ["Click to restart the server."], "cards-lsp.restart", "error");
    } else if (this.state === "starting" || cards === undefined) {
      this.show("$(loading~spin) Cards: starting", ["Click to see the log."], "cards-lsp.showLog");
    } else if (cards.failedTests > 0) {
      const count = cards.failedTests === 1 ? "1 test fails" : `${String(cards.failedTests)} tests fail`;
      this.show(`$(error) Cards: ${count}`, ["Click to see the failures in Problems."], "workbench.actions.view.problems", "error");
    } else {
      const isSound = cards.warnings.length === 0;
      // A tick would suggest that the cards have no error.
      const icon = !isSound ? "warning" : hasErrors(document) ? "error" : "check";
      const lines = ["Where the names that a card may use come from:", ...cards.details, ...cards.warnings];
      const words = cards.passedTests > 0 ? "tests pass" : basis(cards.sources);
      this.show(`$(${icon}) Cards: ${words}`, lines, "cards-lsp.showLog", isSound ? undefined : "warning");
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
