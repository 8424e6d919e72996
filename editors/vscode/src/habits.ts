// A completion writes a value's closing quote and comma. Fingers type them again from habit.

import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";

import { Doubled, moved } from "./doubled";

/** The completion that was just accepted. */
interface Accepted {
  /** The punctuation at its end that has not been typed again yet. */
  ending: string;
  cursor: number;
}

export class Habits implements vscode.Disposable {
  private readonly listeners = vscode.Disposable.from(
    vscode.workspace.onDidChangeTextDocument((event) => {
      this.follow(event);
    }),
    vscode.workspace.onWillSaveTextDocument((event) => void this.doubled?.deleteForSave(event)),
  );
  /** The text of each completion on offer that has no tab stops. */
  private offered = new Set<string>();
  private accepted: Accepted | undefined;
  /** Belongs to the editor that last asked for completions. No other is followed or edited. */
  private doubled: Doubled | undefined;

  readonly middleware: Middleware = {
    provideCompletionItem: async (document, position, context, token, next) => {
      const editor = vscode.window.activeTextEditor;
      if (editor?.document === document && editor !== this.doubled?.editor) {
        this.doubled = new Doubled(editor);
        this.accepted = undefined;
      }
      const result = await next(document, position, context, token);
      const items = Array.isArray(result) ? result : (result?.items ?? []);
      const plain = items.flatMap(({ insertText }) => (typeof insertText === "string" ? [insertText] : []));
      this.offered = new Set([...(items.length === 0 ? this.offered : []), ...plain]);
      return result;
    },
  };

  dispose(): void {
    this.listeners.dispose();
  }

  private follow({ document, contentChanges, reason }: vscode.TextDocumentChangeEvent): void {
    const { doubled } = this;
    if (document !== doubled?.editor.document) {
      return;
    }
    // The changes of one event come from the end of the text to its start.
    for (const change of contentChanges) {
      const { rangeOffset: start, rangeLength, text } = change;
      const { accepted } = this;
      doubled.follow(change);
      if (reason === undefined && this.offered.has(text)) {
        this.accepted = { ending: /"?,?$/.exec(text)?.[0] ?? "", cursor: start + text.length };
      } else if (accepted?.cursor === start && rangeLength === 0) {
        this.typeAfter(accepted, text, doubled);
      } else if (accepted !== undefined && start < accepted.cursor) {
        accepted.cursor = moved(accepted.cursor, change);
      }
    }
    doubled.startDeleting();
  }

  /** A typed quote may come with a closing one after the cursor. */
  private typeAfter(accepted: Accepted, text: string, doubled: Doubled): void {
    const mark = text === '""' ? '"' : text;
    if (mark.length !== 1 || !accepted.ending.includes(mark)) {
      this.accepted = undefined;
      return;
    }
    doubled.add(accepted.cursor, text.length);
    accepted.ending = accepted.ending.slice(accepted.ending.indexOf(mark) + 1);
    accepted.cursor += 1;
  }
}
