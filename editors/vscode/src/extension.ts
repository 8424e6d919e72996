import * as vscode from "vscode";

import { Catalogues } from "./catalogue";
import { setUpGit } from "./git-setup";
import { Language } from "./language";
import { ListView } from "./list-view";
import { MarkdownPanel } from "./markdown-panel";
import { saveUndoneFilesWithCards } from "./other-files";
import { Comparison } from "./review";
import { explainRules } from "./rules";
import { Server } from "./server";
import { Status } from "./status";
import { offerInTerminals } from "./terminals";
import { walkthroughCommands } from "./walkthrough";

let server: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel("Cards", { log: true });
  const status = new Status();
  const language = new Language();
  const listView = new ListView();
  const current = new Server(context, log, status, language, listView);
  server = current;
  const views = {
    "cards-lsp.catalogue": new Catalogues(current),
    "cards-lsp.changes": new MarkdownPanel(current, "Changes", "cards-lsp/changes", vscode.ViewColumn.Beside, new Comparison(current)),
    // Its table is too wide for half of a laptop's screen.
    "cards-lsp.report": new MarkdownPanel(current, "Balance Report", "cards-lsp/report", vscode.ViewColumn.Active),
  };
  context.subscriptions.push(
    log,
    status,
    listView,
    saveUndoneFilesWithCards(),
    explainRules(context),
    walkthroughCommands(context),
    ...Object.entries(views).flatMap(([command, view]) => [view, vscode.commands.registerCommand(command, () => view.show())]),
    vscode.commands.registerCommand("cards-lsp.setUpGit", () => void setUpGit(context)),
    vscode.commands.registerCommand("cards-lsp.restart", () => current.restart()),
    vscode.commands.registerCommand("cards-lsp.showLog", () => {
      log.show();
    }),
    vscode.workspace.onDidGrantWorkspaceTrust(() => Promise.all([current.restart(), offerInTerminals(context, log)])),
    vscode.workspace.onDidOpenTextDocument(() => Promise.all([language.update(), current.startIfNeeded()])),
    vscode.workspace.onDidChangeConfiguration(async (event) => {
      if (["server", "enable", "tests"].some((section) => event.affectsConfiguration(`cards-lsp.${section}`))) {
        await language.update();
        await Promise.all([current.restart(), offerInTerminals(context, log)]);
      }
    }),
  );
  await Promise.all([language.update(), current.startIfNeeded(), offerInTerminals(context, log)]);
}

export function deactivate(): Promise<void> | undefined {
  return server?.stop();
}
