import * as vscode from "vscode";

/** About what the one line of a folded notification holds. */
const MAX_FOLDED_CHARS = 50;

export type Severity = "error" | "warning" | "information";

/** Shows all of a message. VS Code cuts one off at its first line unless it has a button, so a long one gets one. */
export function tell(severity: Severity, message: string, ...choices: string[]): Thenable<string | undefined> {
  // Notifications turn `[text](target)` into a link.
  const text = message.replaceAll("](", "] (");
  const buttons = choices.length === 0 && text.length > MAX_FOLDED_CHARS ? ["OK"] : choices;
  switch (severity) {
    case "error":
      return vscode.window.showErrorMessage(text, ...buttons);
    case "warning":
      return vscode.window.showWarningMessage(text, ...buttons);
    case "information":
      return vscode.window.showInformationMessage(text, ...buttons);
  }
}

export function complain(what: string, error: unknown, ...choices: string[]): Thenable<string | undefined> {
  return tell("error", `${what}: ${error instanceof Error ? error.message : String(error)}`, ...choices);
}
