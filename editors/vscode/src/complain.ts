import * as vscode from "vscode";

/** Notifications turn `[text](target)` into a link. */
export function asPlainText(message: string): string {
  return message.replaceAll("](", "] (");
}

export function complain(what: string, error: unknown, ...choices: string[]): Thenable<string | undefined> {
  const cause = error instanceof Error ? error.message : String(error);
  return vscode.window.showErrorMessage(asPlainText(`${what}: ${cause}`), ...choices);
}
