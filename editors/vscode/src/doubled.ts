// An extension hears of typing only afterwards. On a busy machine the author may have typed on, saved or left by then.

import * as vscode from "vscode";

/** The characters that were typed a second time in one editor, until they are deleted. */
export class Doubled {
  private offsets: number[] = [];
  private deleting: Promise<void> | undefined;

  constructor(readonly editor: vscode.TextEditor) {}

  add(start: number, length: number): void {
    this.offsets.push(...Array.from({ length }, (_, index) => start + index));
  }

  follow(change: vscode.TextDocumentContentChangeEvent): void {
    const isReplaced = (offset: number): boolean => offset >= change.rangeOffset && offset < change.rangeOffset + change.rangeLength;
    this.offsets = this.offsets.filter((offset) => !isReplaced(offset)).map((offset) => moved(offset, change));
  }

  startDeleting(): void {
    if (this.offsets.length > 0) {
      this.deleting ??= this.delete().finally(() => (this.deleting = undefined));
    }
  }

  /** A save that overtook the deletion would leave the game a file that it refuses. */
  async deleteForSave(event: vscode.TextDocumentWillSaveEvent): Promise<void> {
    const { document } = event;
    if (document !== this.editor.document || this.offsets.length === 0 || this.deleting === undefined) {
      return;
    }
    const version = document.version;
    event.waitUntil(this.deleting);
    await this.deleting;
    // VS Code waits for under two seconds, so it may have saved already. What the author has typed since is theirs to save.
    const isOnlyChange = this.offsets.length === 0 && document.version === version + 1;
    if (isOnlyChange) {
      await document.save();
    }
  }

  /** An edit fails if the author has typed meanwhile, and throws if the editor was closed. */
  private async delete(): Promise<void> {
    const { document } = this.editor;
    const remove = (builder: vscode.TextEditorEdit): void => {
      for (const offset of this.offsets) {
        builder.delete(new vscode.Range(document.positionAt(offset), document.positionAt(offset + 1)));
      }
    };
    let triedVersion: number | undefined;
    while (this.offsets.length > 0 && triedVersion !== document.version) {
      triedVersion = document.version;
      await Promise.allSettled([this.editor.edit(remove, { undoStopBefore: false, undoStopAfter: false })]);
    }
  }
}

/** Where an offset is after a change. */
export function moved(offset: number, { rangeOffset, rangeLength, text }: vscode.TextDocumentContentChangeEvent): number {
  return offset < rangeOffset ? offset : Math.max(rangeOffset, offset + text.length - rangeLength);
}
