import * as vscode from "vscode";

import { Habits } from "./habits";
import { Language } from "./language";
import { showReport } from "./report";
import { Server } from "./server";
import { Status } from "./status";

let server: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel("Cards", { log: true });
  const status = new Status();
  const language = new Language();
  const habits = new Habits();
  const current = new Server(context, log, status, language, habits);
  server = current;
  context.subscriptions.push(
    log,
    status,
    habits,
    vscode.commands.registerCommand("cards-lsp.report", () => showReport(current)),
    vscode.commands.registerCommand("cards-lsp.restart", () => current.restart()),
    vscode.commands.registerCommand("cards-lsp.showLog", () => {
      log.show();
    }),
    vscode.workspace.onDidOpenTextDocument(() => Promise.all([language.update(), current.startIfNeeded()])),
    vscode.workspace.onDidChangeConfiguration(async (event) => {
      if (event.affectsConfiguration("cards-lsp.server.path") || event.affectsConfiguration("cards-lsp.enable")) {
        await language.update();
        await current.restart();
      }
    }),
  );
  await Promise.all([language.update(), current.startIfNeeded()]);
}

export function deactivate(): Promise<void> | undefined {
  return server?.stop();
}
