import * as vscode from "vscode";

import { showReport } from "./report";
import { Server } from "./server";
import { Status } from "./status";

let server: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel("Cards", { log: true });
  const status = new Status();
  const current = new Server(context, log, status);
  server = current;
  context.subscriptions.push(
    log,
    status,
    vscode.commands.registerCommand("cards-lsp.report", () => showReport(current)),
    vscode.commands.registerCommand("cards-lsp.restart", () => current.restart()),
    vscode.commands.registerCommand("cards-lsp.showLog", () => {
      log.show();
    }),
    vscode.workspace.onDidOpenTextDocument(() => current.startIfNeeded()),
    vscode.workspace.onDidChangeConfiguration(async (event) => {
      if (event.affectsConfiguration("cards-lsp.server.path")) {
        await current.restart();
      }
    }),
  );
  await current.startIfNeeded();
}

export function deactivate(): Promise<void> | undefined {
  return server?.stop();
}
