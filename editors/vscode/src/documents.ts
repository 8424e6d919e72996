import * as vscode from "vscode";

export const CARDS_LANGUAGE = "cards-json";

/** The pattern catches a cards.json that a user's `files.associations` gives another language. */
export const CARD_FILES = [
  { scheme: "file", pattern: "**/cards.json" },
  { scheme: "file", language: CARDS_LANGUAGE },
  { scheme: "untitled", language: CARDS_LANGUAGE },
];

export function isCardFile(document: vscode.TextDocument): boolean {
  return vscode.languages.match(CARD_FILES, document) > 0;
}

export function needsServer(document: vscode.TextDocument): boolean {
  return isCardFile(document) || vscode.languages.match({ scheme: "file", pattern: "**/cardAcquisitionPool.json" }, document) > 0;
}

export function isEnabled(): boolean {
  return vscode.workspace.getConfiguration("cards-lsp").get("enable", true);
}

/** The cards file that a command is about: the one in front, or else any that is open. */
export function cardsAtHand(purpose: string): vscode.TextDocument | undefined {
  const shown = [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors].flatMap((editor) => editor?.document ?? []);
  const cards = [...shown, ...vscode.workspace.textDocuments].find(isCardFile);
  if (cards === undefined) {
    void vscode.window.showInformationMessage(`Open a cards.json to ${purpose}.`);
  }
  return cards;
}
