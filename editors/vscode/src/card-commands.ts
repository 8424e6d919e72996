// The commands that edit the cards. The server does the work; here the author is asked for a name and a sentence.

import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";

import { cardsAtHand, isCardFile } from "./documents";
import { type Place, select } from "./other-files";

const UPDATE = "cards-lsp.updateCards";
const NEW_CARD = "cards-lsp.newCard";
const PROMPTS: Partial<Record<string, string>> = {
  [NEW_CARD]: "The name of the new card",
  "cards-lsp.duplicateCard": "The name of the copy",
};

function askForName(prompt: string): Thenable<string | undefined> {
  return vscode.window.showInputBox({
    prompt: `${prompt}. Its id and the path of its picture are made from it.`,
    placeHolder: "Thorn Whip",
    validateInput: (name) => (/[\p{L}\p{N}]/u.test(name) ? undefined : "A name needs a letter or a digit."),
  });
}

function askForDescription(): Thenable<string | undefined> {
  return vscode.window.showInputBox({
    prompt: "What does it do? Its effects, target and upgrade are made from this text. Leave it empty for a plain attack.",
    placeHolder: "Deal 5 damage. Apply 2 Poison for 2 turns.",
    ignoreFocusOut: true,
  });
}

/** Gives these commands their arguments when they come from the palette, a menu or a key. */
export function withCardCommands(inner: Middleware): Middleware {
  return {
    ...inner,
    async executeCommand(command, parameters, next): Promise<unknown> {
      const prompt = PROMPTS[command];
      const hasArguments = parameters.length > 0 && !(parameters[0] instanceof vscode.Uri);
      if ((prompt === undefined && command !== UPDATE) || hasArguments) {
        return (await (inner.executeCommand?.(command, parameters, next) ?? next(command, parameters))) as unknown;
      }
      const uri = cardsAtHand(prompt === undefined ? "update its cards" : "add a card")?.uri.toString();
      if (uri === undefined || prompt === undefined) {
        return uri === undefined ? undefined : ((await next(command, [uri])) as unknown);
      }
      const editor = vscode.window.activeTextEditor;
      const cursor = editor !== undefined && isCardFile(editor.document) ? editor.selection.active : undefined;
      const position = cursor && { line: cursor.line, character: cursor.character };
      const name = await askForName(prompt);
      const description = name !== undefined && command === NEW_CARD ? await askForDescription() : "";
      if (name === undefined || description === undefined) {
        return null;
      }
      const added = (await next(command, [{ uri, name, description, position }])) as Place | null;
      await (added && select(added));
      return added;
    },
  };
}
