// The walkthrough's example: a small game folder that the author can change freely.

import { cp, mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";

import { complain } from "./messages";

/** For each step that is about one place, what to select there. It is the pattern's first group. */
const PLACES: Partial<Record<string, RegExp>> = {
  mistake: /"tide_ward"[^]*?"effects"[^]*?"type": "(\w*)/d,
  upgrade: /"id": "(moon_well)"/d,
  rebalance: /"ember_lash"[^]*?"value": (\d*)/d,
};

export function walkthroughCommands(context: vscode.ExtensionContext): vscode.Disposable {
  let copy: Promise<vscode.Uri> | undefined;
  const openExample = async (step?: string): Promise<void> => {
    try {
      copy ??= copyExample(context);
      await show(await copy, step);
      // The steps share one command, so this tells VS Code which of them to tick.
      await vscode.commands.executeCommand("setContext", "cards-lsp.exampleStep", step);
    } catch (error) {
      copy = undefined;
      void complain("Cannot open the example", error);
    }
  };
  return vscode.Disposable.from(
    vscode.commands.registerCommand("cards-lsp.openExample", openExample),
    vscode.commands.registerCommand("cards-lsp.getStarted", () =>
      vscode.commands.executeCommand("workbench.action.openWalkthrough", `${context.extension.id}#firstCard`),
    ),
  );
}

/** Gives the cards of a fresh copy, so that the extension's own files are never edited. */
async function copyExample(context: vscode.ExtensionContext): Promise<vscode.Uri> {
  const folder = await mkdtemp(path.join(tmpdir(), "cards-example-"));
  await cp(context.asAbsolutePath("walkthrough/example"), folder, { recursive: true });
  return vscode.Uri.file(path.join(folder, "assets/configs/cards.json"));
}

async function show(cards: vscode.Uri, step: string | undefined): Promise<void> {
  const document = await vscode.workspace.openTextDocument(cards);
  const offsets = PLACES[step ?? ""]?.exec(document.getText())?.indices?.[1];
  const selection = offsets && new vscode.Range(document.positionAt(offsets[0]), document.positionAt(offsets[1]));
  const showing = vscode.window.visibleTextEditors.find((editor) => editor.document === document);
  // A step's text must stay in view.
  const viewColumn = showing?.viewColumn ?? (step === undefined ? vscode.ViewColumn.Active : vscode.ViewColumn.Beside);
  await vscode.window.showTextDocument(document, { viewColumn, preview: false, selection });
}
