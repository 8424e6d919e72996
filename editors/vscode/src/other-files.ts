// What follows an edit to a file other than the cards: it is saved, and text to write over is selected.

import * as vscode from "vscode";
import type { Middleware, Range } from "vscode-languageclient/node";

import { isCardFile } from "./documents";

/** What the server says of each such file. */
export interface Place {
  uri: string;
  select?: Range | null;
}

async function save({ uri }: { uri: string }): Promise<void> {
  const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(uri));
  if (document.isDirty && vscode.workspace.getConfiguration("files", document).get<boolean>("refactoring.autoSave", true)) {
    await document.save();
  }
}

export async function select({ uri, select: range }: Place): Promise<void> {
  if (range !== undefined && range !== null) {
    const selection = new vscode.Range(range.start.line, range.start.character, range.end.line, range.end.character);
    await vscode.window.showTextDocument(vscode.Uri.parse(uri), { selection, preview: false });
  }
}

export const otherFiles: Middleware = {
  async executeCommand(command, parameters, next) {
    const result: unknown = await next(command, parameters);
    if (command === "cards-lsp.applied") {
      // VS Code has made the edit itself.
      await Promise.all((parameters as Place[]).map((edit) => save(edit).then(() => select(edit))));
    } else if (command === "cards-lsp.applyAction") {
      // The server's edit was applied and saved by `handleApplyEdit` below.
      await Promise.all(((result ?? []) as Place[]).map(select));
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

/**
 * Undo in the cards also takes our edit back in the other files, and leaves those unsaved. The Problems panel would be
 * empty while the game's build saw half a change. So they are saved when the cards are.
 */
export function saveUndoneFilesWithCards(): vscode.Disposable {
  const undone = new Set<vscode.TextDocument>();
  return vscode.Disposable.from(
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges, reason }) => {
      const active = vscode.window.activeTextEditor?.document;
      if (reason !== undefined && active !== undefined && isCardFile(active) && !isCardFile(document)) {
        undone.add(document);
      } else if (contentChanges.length > 0) {
        // What the author has typed there is theirs to save.
        undone.delete(document);
      }
    }),
    vscode.workspace.onDidSaveTextDocument(async (saved) => {
      if (isCardFile(saved)) {
        const files = [...undone].filter((document) => !document.isClosed);
        undone.clear();
        await Promise.all(files.map((document) => save({ uri: document.uri.toString() })));
      }
    }),
  );
}
