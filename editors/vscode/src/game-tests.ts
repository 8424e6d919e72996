// The commands that run the game's tests. The server does the work, on the saved files.

import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";

import { isCardFile, needsServer } from "./documents";

const COMMANDS = ["cards-lsp.runTests", "cards-lsp.acceptResults"];

/** Saves the files that the tests depend on, and names the active cards if the command came from the palette. */
export function withGameTests(inner: Middleware): Middleware {
  return {
    ...inner,
    async executeCommand(command, parameters, next): Promise<unknown> {
      if (!COMMANDS.includes(command)) {
        return (await (inner.executeCommand?.(command, parameters, next) ?? next(command, parameters))) as unknown;
      }
      const active = vscode.window.activeTextEditor?.document;
      const fromPalette = active !== undefined && isCardFile(active) ? [active.uri.toString()] : [];
      const isInput = (document: vscode.TextDocument): boolean => needsServer(document) || document.fileName.endsWith(".java");
      const unsaved = vscode.workspace.textDocuments.filter((document) => document.isDirty && !document.isUntitled && isInput(document));
      await Promise.all(unsaved.map((document) => document.save()));
      return (await next(command, typeof parameters[0] === "string" ? parameters : fromPalette)) as unknown;
    },
  };
}
