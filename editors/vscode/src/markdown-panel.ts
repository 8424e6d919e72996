import { randomUUID } from "node:crypto";
import * as vscode from "vscode";

import { complain } from "./messages";
import { cardsAtHand } from "./documents";
import type { Comparison } from "./review";
import type { Server } from "./server";

const STYLE = `
  body { padding: 1em 1.5em; line-height: 1.5; }
  table { border-collapse: collapse; }
  th, td { padding: 0.3em 0.8em; border-bottom: 1px solid var(--vscode-editorWidget-border, #8884); vertical-align: top; }
  h3 { margin: 1.6em 0 0; }
  h3 + p { margin: 0.2em 0 0.4em; color: var(--vscode-descriptionForeground); }
  pre { padding: 0.8em; white-space: pre-wrap; background: var(--vscode-textCodeBlock-background); }
  pre code { padding: 0; background: none; }
  summary { margin-top: 1em; cursor: pointer; }
  main { margin-top: 1em; }
  button { padding: 0.4em 1em; border: 0; border-radius: 2px; font: inherit; cursor: pointer;
    color: var(--vscode-button-foreground); background: var(--vscode-button-background); }
  button:focus-visible { outline: 1px solid var(--vscode-focusBorder); outline-offset: 2px; }`;

const SCRIPT = `
  const host = acquireVsCodeApi();
  for (const button of document.querySelectorAll("button")) {
    button.addEventListener("click", () => host.postMessage(button.value));
  }
  addEventListener("message", () => (document.querySelector("[role=status]").textContent = "Copied."));`;

/** Shows some Markdown of the server's, rendered, with a button that copies its source. */
export class MarkdownPanel implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private markdown = "";
  private cards: vscode.TextDocument | undefined;

  constructor(
    private readonly server: Server,
    private readonly title: string,
    private readonly method: string,
    private readonly column: vscode.ViewColumn,
    /** For Markdown that compares the cards with a revision. */
    private readonly comparison?: Comparison,
  ) {}

  show(): Promise<void> {
    this.cards = cardsAtHand(`see its ${this.title.toLowerCase()}`);
    return this.fill(async (cards) => this.comparison?.usualRevision(cards));
  }

  dispose(): void {
    this.panel?.dispose();
  }

  /** `revisionFor` gives null if the author has cancelled. */
  private async fill(revisionFor: (cards: vscode.TextDocument) => Promise<string | null | undefined>): Promise<void> {
    if (this.cards === undefined) {
      return;
    }
    try {
      const since = await revisionFor(this.cards);
      if (since === null) {
        return;
      }
      this.markdown = await this.server.request<string>(this.method, { uri: this.cards.uri.toString(), since });
      const body = await vscode.commands.executeCommand<string>("markdown.api.render", this.markdown);
      this.panel ??= this.create();
      this.panel.webview.html = page(body, this.comparison !== undefined);
      this.panel.reveal();
    } catch (error) {
      void complain(`Cannot show the ${this.title.toLowerCase()}`, error);
    }
  }

  private create(): vscode.WebviewPanel {
    const options = { enableScripts: true, enableFindWidget: true, localResourceRoots: [] };
    const panel = vscode.window.createWebviewPanel("cards-lsp.markdown", this.title, this.column, options);
    panel.onDidDispose(() => (this.panel = undefined));
    panel.webview.onDidReceiveMessage(async (button) => {
      if (button === "compare") {
        await this.fill(async (cards) => (await this.comparison?.askForRevision(cards)) ?? null);
        return;
      }
      await vscode.env.clipboard.writeText(this.markdown);
      await panel.webview.postMessage("copied");
    });
    return panel;
  }
}

function page(body: string, canCompare: boolean): string {
  const nonce = randomUUID();
  const compare = canCompare ? `<button type="button" value="compare">Compare With…</button> ` : "";
  return `<!doctype html><html lang="en"><head><meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'nonce-${nonce}'">
    <style>${STYLE}</style></head>
    <body>${compare}<button type="button" value="copy">Copy Markdown</button> <span role="status"></span><main>${body}</main>
    <script nonce="${nonce}">${SCRIPT}</script></body></html>`;
}
