import * as vscode from "vscode";

/** Shows what went wrong, as plain text: notifications turn `[text](target)` into a link. */
export function complain(what: string, error: unknown, ...choices: string[]): Thenable<string | undefined> {
  const cause = error instanceof Error ? error.message : String(error);
  return vscode.window.showErrorMessage(`${what}: ${cause}`.replaceAll("](", "] ("), ...choices);
}
