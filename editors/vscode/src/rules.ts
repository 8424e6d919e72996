// A rule's code in Problems links to its explanation. The program writes that, so it needs no network.

import { execFile } from "node:child_process";
import { promisify } from "node:util";
import * as vscode from "vscode";

import { serverCommand } from "./command";

const COMMAND = "cards-lsp.explain";
const SCHEME = "cards-lsp-rule";

/** The server puts a rule's code in place of `{code}`. A command link's argument is JSON, so `%22` is its quote. */
export const RULE_LINK = `command:${COMMAND}?%22{code}%22`;

export function explainRules(context: vscode.ExtensionContext): vscode.Disposable {
  const provideTextDocumentContent = async (uri: vscode.Uri): Promise<string> => {
    const parts = ["explain", "--", uri.path.slice(1)];
    return (await promisify(execFile)(serverCommand(context), parts, { cwd: context.extensionPath })).stdout;
  };
  return vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, { provideTextDocumentContent }),
    vscode.commands.registerCommand(COMMAND, (code: string) =>
      vscode.commands.executeCommand("markdown.showPreviewToSide", vscode.Uri.from({ scheme: SCHEME, path: `/${code}` })),
    ),
  );
}
