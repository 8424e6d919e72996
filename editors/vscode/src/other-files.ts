// What follows an edit to a file other than the cards: it is saved, and text to write over is selected.

import * as vscode from "vscode";
import type { Middleware, Range } from "vscode-languageclient/node";

/** What the server says of each such file. */
interface AppliedEdit {
  uri: string;
  select?: Range;
}

async function save({ uri }: { uri: string }): Promise<void> {
  const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(uri));
  if (document.isDirty && vscode.workspace.getConfiguration("files", document).get<boolean>("refactoring.autoSave", true)) {
    await document.save();
  }
}

async function select({ uri, select: range }: AppliedEdit): Promise<void> {
  if (range !== undefined) {
    const selection = new vscode.Range(range.start.line, range.start.character, range.end.line, range.end.character);
    await vscode.window.showTextDocument(vscode.Uri.parse(uri), { selection, preview: false });
  }
}

export const otherFiles: Middleware = {
  async executeCommand(command, parameters, next) {
    const result: unknown = await next(command, parameters);
    if (command === "cards-lsp.applied") {
      // VS Code has made the edit itself.
      await Promise.all((parameters as AppliedEdit[]).map((edit) => save(edit).then(() => select(edit))));
    } else if (command === "cards-lsp.applyAction") {
      // The server has had the edit made, and saved, through `handleApplyEdit` below.
      await Promise.all(((result ?? []) as AppliedEdit[]).map(select));
    }
    return result;
  },
  workspace: {
    async handleApplyEdit(request, next) {
      const result = await next(request, new vscode.CancellationTokenSource().token);
      if ("applied" in result && result.applied) {
        const edits = (request.edit.documentChanges ?? []).filter((change) => "textDocument" in change);
        // A file that cannot be saved still has the edit, and the server must be told so.
        await Promise.allSettled(edits.map((edit) => save(edit.textDocument)));
      }
      return result;
    },
  },
};
