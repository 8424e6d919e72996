// What follows an edit to a file other than the cards. VS Code itself saves only an edit to several files.

import * as vscode from "vscode";
import type { Middleware, Range } from "vscode-languageclient/node";

/** An argument of the server's command `cards-lsp.applied`. */
interface Receipt {
  uri: string;
  select?: Range;
}

async function finish({ uri, select }: Receipt): Promise<void> {
  const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(uri));
  if (document.isDirty && vscode.workspace.getConfiguration("files", document).get<boolean>("refactoring.autoSave", true)) {
    await document.save();
  }
  if (select !== undefined) {
    const { start, end } = select;
    const selection = new vscode.Range(start.line, start.character, end.line, end.character);
    await vscode.window.showTextDocument(document, { selection, preview: false });
  }
}

export const otherFiles: Middleware = {
  async executeCommand(command, parameters, next) {
    const result: unknown = await next(command, parameters);
    if (command === "cards-lsp.applied") {
      await Promise.all((parameters as Receipt[]).map(finish));
    }
    return result;
  },
  workspace: {
    async handleApplyEdit(request, next) {
      const result = await next(request, new vscode.CancellationTokenSource().token);
      if ("applied" in result && result.applied) {
        const edits = (request.edit.documentChanges ?? []).filter((change) => "textDocument" in change);
        await Promise.all(edits.map((edit) => finish(edit.textDocument)));
      }
      return result;
    },
  },
};
