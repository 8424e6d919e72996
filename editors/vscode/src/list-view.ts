// The "Cards" tab of the bottom panel. It lists what an action did and left alone, or which tests fail.

import { randomUUID } from "node:crypto";
import * as path from "node:path";
import * as vscode from "vscode";
import type { Location } from "vscode-languageclient/node";

const VIEW = "cards-lsp.list";
const HEADINGS = { open: "For you to look at", done: "Done" };

const STYLE = `
  body { padding: 0.25em 1.5em 1em; line-height: 1.5; overflow-wrap: anywhere; }
  h1, h2 { margin: 0.4em 0 0; font-size: 1em; }
  h2 { color: var(--vscode-descriptionForeground); font-weight: 400; }
  ul { margin: 0; padding-left: 1.25em; }
  ul.open li::marker { color: var(--vscode-editorWarning-foreground); }
  button { padding: 0; border: 0; background: none; color: var(--vscode-textLink-foreground); font: inherit; cursor: pointer; }
  button:hover { text-decoration: underline; }`;

const SCRIPT = `
  const host = acquireVsCodeApi();
  for (const button of document.querySelectorAll("button")) {
    button.addEventListener("click", () => host.postMessage(Number(button.value)));
  }`;

interface Note {
  kind: keyof typeof HEADINGS;
  text: string;
  place: Location | null;
}

/** The server's `cards-lsp/showList` and `cards-lsp/updateList` notifications. */
export interface List {
  title: string;
  notes: Note[];
}

export class ListView implements vscode.WebviewViewProvider, vscode.Disposable {
  private readonly registration = vscode.window.registerWebviewViewProvider(VIEW, this);
  private view: vscode.WebviewView | undefined;
  private list: List = { title: "", notes: [] };

  /** The cursor stays in the editor. */
  async show(list: List): Promise<void> {
    await this.update(list);
    await vscode.commands.executeCommand(`${VIEW}.focus`, { preserveFocus: true });
  }

  /** The tab closes once all its notes are resolved. */
  async update(list: List): Promise<void> {
    this.list = list;
    this.render();
    await vscode.commands.executeCommand("setContext", "cards-lsp.hasList", list.notes.length > 0);
  }

  resolveWebviewView(view: vscode.WebviewView): void {
    this.view = view;
    view.onDidDispose(() => (this.view = undefined));
    view.webview.options = { enableScripts: true, localResourceRoots: [] };
    view.webview.onDidReceiveMessage((index: number) => open(this.list.notes[index]?.place ?? null));
    this.render();
  }

  dispose(): void {
    this.registration.dispose();
  }

  private render(): void {
    if (this.view !== undefined) {
      this.view.webview.html = page(this.list);
    }
  }
}

async function open(place: Location | null): Promise<void> {
  if (place !== null) {
    const { start, end } = place.range;
    const selection = new vscode.Range(start.line, start.character, end.line, end.character);
    await vscode.window.showTextDocument(vscode.Uri.parse(place.uri), { selection });
  }
}

function page({ title, notes }: List): string {
  const hasBothKinds = new Set(notes.map((note) => note.kind)).size > 1;
  const sections = Object.entries(HEADINGS).map(([kind, heading]) => {
    const items = notes.map((note, index) => (note.kind === kind ? item(note, index) : "")).join("");
    return items && `${hasBothKinds ? `<h2>${heading}</h2>` : ""}<ul class="${kind}">${items}</ul>`;
  });
  const nonce = randomUUID();
  return `<!doctype html><html lang="en"><head><meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'nonce-${nonce}'">
    <style>${STYLE}</style></head>
    <body><h1>${escaped(title)}</h1>${sections.join("")}<script nonce="${nonce}">${SCRIPT}</script></body></html>`;
}

function item({ text, place }: Note, index: number): string {
  const words = escaped(text).replace(/`([^`]+)`/g, "<code>$1</code>");
  if (place === null) {
    return `<li>${words}</li>`;
  }
  const name = `${path.posix.basename(vscode.Uri.parse(place.uri).path)}:${String(place.range.start.line + 1)}`;
  return `<li>${words} <button type="button" value="${String(index)}">${escaped(name)}</button></li>`;
}

function escaped(text: string): string {
  return text.replace(/[&<>"]/g, (sign) => `&#${String(sign.charCodeAt(0))};`);
}
