import * as path from "node:path";
import type * as vscode from "vscode";

import { lastingCommand } from "./command";
import { isEnabled } from "./documents";

/** Puts `cards-lsp` on the PATH of new terminals. It goes last, so that no other program is shadowed. */
export async function offerInTerminals(context: vscode.ExtensionContext, log: vscode.LogOutputChannel): Promise<void> {
  const variables = context.environmentVariableCollection;
  variables.description = "Puts `cards-lsp` on the PATH";
  try {
    const command = isEnabled() ? await lastingCommand(context) : "";
    if (path.isAbsolute(command)) {
      // A login shell may build its PATH afresh, so it is added again once the shell has started.
      variables.append("PATH", path.delimiter + path.dirname(command), { applyAtProcessCreation: true, applyAtShellIntegration: true });
      log.info(`New terminals have ${command}`);
      return;
    }
  } catch (error) {
    log.warn(`Terminals do not get cards-lsp: ${String(error)}`);
  }
  variables.clear();
}
