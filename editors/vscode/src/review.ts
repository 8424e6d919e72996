import * as vscode from "vscode";

import { isCardFile } from "./documents";

/** The cards file that a command is about: the one in front, or else any that is open. */
export function cardsAtHand(purpose: string): vscode.TextDocument | undefined {
  const shown = [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors].flatMap((editor) => editor?.document ?? []);
  const cards = [...shown, ...vscode.workspace.textDocuments].find(isCardFile);
  if (cards === undefined) {
    void vscode.window.showInformationMessage(`Open a cards.json to ${purpose}.`);
  }
  return cards;
}

/** The parameters of the server's requests for the report, the changes and the catalogue. */
export function reviewParams(cards: vscode.TextDocument): { uri: string; since: string } {
  const since = vscode.workspace.getConfiguration("cards-lsp", cards).get("changes.since", "").trim();
  return { uri: cards.uri.toString(), since: since === "" ? "HEAD" : since };
}
