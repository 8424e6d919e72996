import * as vscode from "vscode";

import { CARDS_LANGUAGE, isEnabled } from "./documents";

const PLAIN_JSON = "json";

/** Hands a cards.json back to VS Code's own JSON support while it is someone else's, or we are switched off. */
export class Language {
  private readonly unrelated = new Set<string>();
  private readonly handedBack = new Set<string>();

  async setVerdict(uri: string, isCards: boolean): Promise<void> {
    this.unrelated[isCards ? "delete" : "add"](vscode.Uri.parse(uri).toString());
    await this.update();
  }

  async update(): Promise<void> {
    for (const document of vscode.workspace.textDocuments) {
      const uri = document.uri.toString();
      const isOurs = isEnabled() && !this.unrelated.has(uri);
      if (!isOurs && document.languageId === CARDS_LANGUAGE) {
        this.handedBack.add(uri);
        await vscode.languages.setTextDocumentLanguage(document, PLAIN_JSON);
      } else if (isOurs && this.handedBack.delete(uri) && document.languageId === PLAIN_JSON) {
        await vscode.languages.setTextDocumentLanguage(document, CARDS_LANGUAGE);
      }
    }
  }
}
