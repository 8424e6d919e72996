import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";

import { bundledProgram, lastingCopy } from "./bundled";

const PROBE_TIMEOUT_MS = 10_000;

function pathSetting(): string {
  return vscode.workspace.getConfiguration("cards-lsp").get("server.path", "").trim();
}

/** The program to run. It fails if the package has none for this machine. In Restricted Mode, VS Code itself hides a workspace's setting. */
export function serverCommand(context: vscode.ExtensionContext): string {
  const setting = pathSetting();
  if (setting === "") {
    return bundledProgram(context.extensionPath);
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

/** The same program, at a path that terminals and git can keep. */
export async function lastingCommand(context: vscode.ExtensionContext): Promise<string> {
  const command = serverCommand(context);
  return pathSetting() === "" ? lastingCopy(command, path.join(context.globalStorageUri.fsPath, "bin")) : command;
}

/** The program's environment. Git may be off PATH, where VS Code's own setting `git.path` finds it. */
export function environment(): NodeJS.ProcessEnv {
  const setting = vscode.workspace.getConfiguration("git").get<string | string[] | null>("path");
  const git = [setting ?? []].flat().find((candidate) => existsSync(candidate));
  return git === undefined ? process.env : { ...process.env, CARDS_LSP_GIT: git };
}

/** Fails with the cause, where the language client would only say that it lost its connection. */
export async function probe(command: string, cwd: string): Promise<string> {
  const { stdout } = await promisify(execFile)(command, ["--version"], { cwd, timeout: PROBE_TIMEOUT_MS });
  if (!stdout.startsWith("cards-lsp ")) {
    throw new Error("it is another program");
  }
  return stdout.trim();
}
