// A completion writes a value's closing quote and comma. Fingers type them again from habit.

import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";

/** The completion that was just accepted. */
interface Accepted {
  document: vscode.TextDocument;
  /** The punctuation at its end that has not been typed again yet. */
  ending: string;
  cursor: number;
}

export class Habits implements vscode.Disposable {
  private readonly listener = vscode.workspace.onDidChangeTextDocument((event) => {
    this.follow(event);
  });
  /** The text of each completion on offer that has no tab stops. */
  private offered = new Set<string>();
  private accepted: Accepted | undefined;
  /** The offsets of the characters that were typed again, until they are deleted. */
  private doubled: number[] = [];
  private isDeleting = false;

  readonly middleware: Middleware = {
    provideCompletionItem: async (document, position, context, token, next) => {
      const result = await next(document, position, context, token);
      const items = Array.isArray(result) ? result : (result?.items ?? []);
      const plain = items.flatMap(({ insertText }) => (typeof insertText === "string" ? [insertText] : []));
      this.offered = new Set([...(items.length === 0 ? this.offered : []), ...plain]);
      return result;
    },
  };

  dispose(): void {
    this.listener.dispose();
  }

  private follow({ document, contentChanges, reason }: vscode.TextDocumentChangeEvent): void {
    if (document !== vscode.window.activeTextEditor?.document) {
      return;
    }
    // The changes of one event come from the end of the text to its start.
    for (const { rangeOffset: start, rangeLength, text } of contentChanges) {
      const moved = (offset: number): number => (offset < start ? offset : offset + text.length - rangeLength);
      const accepted = this.accepted?.document === document ? this.accepted : undefined;
      this.doubled = this.doubled.filter((offset) => offset < start || offset >= start + rangeLength).map(moved);
      if (reason === undefined && this.offered.has(text)) {
        this.accepted = { document, ending: /"?,?$/.exec(text)?.[0] ?? "", cursor: start + text.length };
      } else if (accepted?.cursor === start && rangeLength === 0) {
        this.typeAfter(accepted, text);
      } else if (accepted !== undefined) {
        accepted.cursor = start < accepted.cursor ? Math.max(start, moved(accepted.cursor)) : accepted.cursor;
      }
    }
    void this.deleteDoubled(document);
  }

  /** A typed quote may come with a closing one after the cursor. */
  private typeAfter(accepted: Accepted, text: string): void {
    const mark = text === '""' ? '"' : text;
    if (mark.length !== 1 || !accepted.ending.includes(mark)) {
      this.accepted = undefined;
      return;
    }
    this.doubled.push(...Array.from(text, (_, index) => accepted.cursor + index));
    accepted.ending = accepted.ending.slice(accepted.ending.indexOf(mark) + 1);
    accepted.cursor += 1;
  }

  /** An edit fails if the author types meanwhile, and the next change tries again. */
  private async deleteDoubled(document: vscode.TextDocument): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    if (this.isDeleting || this.doubled.length === 0 || editor?.document !== document) {
      return;
    }
    this.isDeleting = true;
    const version = document.version;
    const ranges = this.doubled.map((offset) => new vscode.Range(document.positionAt(offset), document.positionAt(offset + 1)));
    const remove = (builder: vscode.TextEditorEdit): void => {
      ranges.forEach((range) => {
        builder.delete(range);
      });
    };
    await editor.edit(remove, { undoStopBefore: false, undoStopAfter: false });
    this.isDeleting = false;
    if (document.version !== version) {
      await this.deleteDoubled(document);
    }
  }
}
