import { execFile } from "node:child_process";
import * as vscode from "vscode";

import { environment, lastingCommand } from "./command";
import { complain, tell } from "./messages";
import { isCardFile } from "./documents";

const LEFT_SOMETHING_ALONE = 1;
const COPY = "Copy the Line";

/** Runs `cards-lsp setup` for the cards file that is showing, or else for the workspace's. */
export async function setUpGit(context: vscode.ExtensionContext): Promise<void> {
  try {
    if (!vscode.workspace.isTrusted) {
      throw new Error("git is not run in a folder that is not trusted");
    }
    const place = await cardsOrFolder();
    if (place !== undefined) {
      await report(await run(await lastingCommand(context), place.fsPath, context.extensionPath));
    }
  } catch (error) {
    await complain("Git was not set up", error);
  }
}

async function cardsOrFolder(): Promise<vscode.Uri | undefined> {
  const document = vscode.window.activeTextEditor?.document;
  if (document?.uri.scheme === "file" && isCardFile(document)) {
    return document.uri;
  }
  const folders = vscode.workspace.workspaceFolders ?? [];
  if (folders.length === 0) {
    throw new Error("open the game's folder first");
  }
  return (folders.length === 1 ? folders[0] : await vscode.window.showWorkspaceFolderPick())?.uri;
}

interface Outcome {
  isWhole: boolean;
  text: string;
}

function run(command: string, place: string, cwd: string): Promise<Outcome> {
  return new Promise((resolve, reject) => {
    execFile(command, ["setup", place], { cwd, env: environment() }, (error, _, stderr) => {
      if (error === null || error.code === LEFT_SOMETHING_ALONE) {
        resolve({ isWhole: error === null, text: stderr.trim() });
      } else {
        reject(new Error(stderr.trim().replace(/^error: /m, "") || error.message));
      }
    });
  });
}

async function report({ isWhole, text }: Outcome): Promise<void> {
  if (isWhole) {
    await tell("information", text);
    return;
  }
  const line = /near its top: (.*)/.exec(text)?.[1];
  const choice = await tell("warning", text, ...(line === undefined ? [] : [COPY]));
  if (choice === COPY && line !== undefined) {
    await vscode.env.clipboard.writeText(line);
  }
}
