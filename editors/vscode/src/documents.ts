import * as vscode from "vscode";

/** The pattern catches a cards.json that a user's `files.associations` gives another language. */
export const CARD_FILES = [
  { scheme: "file", pattern: "**/cards.json" },
  { scheme: "file", language: "cards-json" },
  { scheme: "untitled", language: "cards-json" },
];

export function isCardFile(document: vscode.TextDocument): boolean {
  return vscode.languages.match(CARD_FILES, document) > 0;
}
