import { execFile } from "node:child_process";
import { homedir } from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";

const PROBE_TIMEOUT_MS = 10_000;

/** The program to run. In Restricted Mode, VS Code itself hides a workspace's setting. */
export function serverCommand(context: vscode.ExtensionContext): string {
  const setting = vscode.workspace.getConfiguration("cards-lsp").get("server.path", "").trim();
  if (setting === "") {
    return context.asAbsolutePath(path.join("server", process.platform === "win32" ? "cards-lsp.exe" : "cards-lsp"));
  }
  if (path.basename(setting) === setting) {
    return setting;
  }
  if (/^~[/\\]/.test(setting)) {
    return path.join(homedir(), setting.slice(2));
  }
  // A relative path must not run a program out of a folder that the user does not trust.
  const folder = vscode.workspace.isTrusted ? vscode.workspace.workspaceFolders?.[0]?.uri.fsPath : undefined;
  return path.resolve(folder ?? homedir(), setting);
}

/** Fails with the cause, where the language client would only say that it lost its connection. */
export async function probe(command: string, cwd: string): Promise<string> {
  const { stdout } = await promisify(execFile)(command, ["--version"], { cwd, timeout: PROBE_TIMEOUT_MS });
  if (!stdout.startsWith("cards-lsp ")) {
    throw new Error("it is another program");
  }
  return stdout.trim();
}
