import * as vscode from "vscode";

import { isCardFile } from "./documents";
import type { Server } from "./server";

/** Opens the table as Markdown source, ready to paste into a review. */
export async function showReport(server: Server): Promise<void> {
  const editors = [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors];
  const cards = editors.find((editor) => editor !== undefined && isCardFile(editor.document))?.document;
  if (cards === undefined) {
    void vscode.window.showInformationMessage("Open a cards.json to see its balance report.");
    return;
  }
  const report = await vscode.workspace.openTextDocument({ language: "markdown", content: await server.report(cards) });
  await vscode.window.showTextDocument(report, vscode.ViewColumn.Beside);
}
