import * as vscode from "vscode";

import type { Server } from "./server";

/** The revision that the author has set, if any. */
export function revisionInSettings(cards: vscode.TextDocument): string | undefined {
  const since = vscode.workspace.getConfiguration("cards-lsp", cards).get("changes.since", "").trim();
  return since === "" ? undefined : since;
}

interface Branches {
  since: string;
  branches: string[];
}

/** Decides which git revision Show Changes compares the cards with. */
export class Comparison {
  constructor(private readonly server: Server) {}

  async usualRevision(cards: vscode.TextDocument): Promise<string> {
    return revisionInSettings(cards) ?? (await this.branches(cards)).since;
  }

  async askForRevision(cards: vscode.TextDocument): Promise<string | undefined> {
    const branches = (await this.branches(cards)).branches.map((label) => ({ label }));
    const choices: vscode.QuickPickItem[] = [{ label: "HEAD", description: "only what you have not committed" }, ...branches];
    return (await vscode.window.showQuickPick(choices, { placeHolder: "Compare the cards with" }))?.label;
  }

  private branches(cards: vscode.TextDocument): Promise<Branches> {
    return this.server.request<Branches>("cards-lsp/branches", { uri: cards.uri.toString() });
  }
}
