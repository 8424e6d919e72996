// The commands that run the game's tests. The server does the work, on the saved files.

import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";

import { isCardFile, needsServer } from "./documents";

const COMMANDS = ["cards-lsp.runTests", "cards-lsp.acceptResults", "cards-lsp.undoAccept"];
/** What fits in a row of the list beside the place. A longer change gets the line below. */
const MAX_LABEL_CHARS = 45;

/** Saves the files that the tests depend on, and names the active cards if the command came from the palette. */
export function withGameTests(inner: Middleware): Middleware {
  return {
    ...inner,
    async executeCommand(command, parameters, next): Promise<unknown> {
      if (!COMMANDS.includes(command)) {
        return (await (inner.executeCommand?.(command, parameters, next) ?? next(command, parameters))) as unknown;
      }
      const active = vscode.window.activeTextEditor?.document;
      const fromPalette = active !== undefined && isCardFile(active) ? [active.uri.toString()] : [];
      const isInput = (document: vscode.TextDocument): boolean => needsServer(document) || document.fileName.endsWith(".java");
      const unsaved = vscode.workspace.textDocuments.filter((document) => document.isDirty && !document.isUntitled && isInput(document));
      await Promise.all(unsaved.map((document) => document.save()));
      return (await next(command, typeof parameters[0] === "string" ? parameters : fromPalette)) as unknown;
    },
  };
}

interface NewValue {
  cards: string;
  measured: string;
  change: string;
  place: string;
  doubt: string | null;
  remark: string | null;
}

/** Shows the new results under their cards, and gives the indexes of those that the author leaves ticked. */
export async function chooseResults({ values }: { values: NewValue[] }): Promise<number[] | null> {
  const items = values.flatMap((value, index): (vscode.QuickPickItem & { index: number })[] => {
    const heading = { label: withoutIcons(value.cards), kind: vscode.QuickPickItemKind.Separator, index };
    const fits = value.measured.length + value.change.length <= MAX_LABEL_CHARS;
    const label = withoutIcons(fits ? `${value.measured}  ${value.change}` : value.measured);
    const notes = [fits ? null : value.change, value.doubt === null ? null : `Not ticked, because ${value.doubt}`, value.remark].filter((note) => note !== null);
    const detail = notes.length === 0 ? {} : { detail: withoutIcons(notes.join(" · ")) };
    const item = { label, description: withoutIcons(value.place), index, picked: value.doubt === null, ...detail };
    return values[index - 1]?.cards === value.cards ? [item] : [heading, item];
  });
  const placeHolder = "Press Enter to write the ticked values into the tests";
  const options = { title: "Accept the new results", placeHolder, canPickMany: true, ignoreFocusOut: true } as const;
  const chosen = await vscode.window.showQuickPick(items, options);
  return chosen?.map((item) => item.index) ?? null;
}

/** A list would show `$(name)` as an icon. */
function withoutIcons(text: string): string {
  return text.replaceAll("$(", "\\$(");
}
