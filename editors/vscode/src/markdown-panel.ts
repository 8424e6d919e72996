import { randomUUID } from "node:crypto";
import * as vscode from "vscode";

import { complain } from "./complain";
import { cardsAtHand, reviewParams } from "./review";
import type { Server } from "./server";

const STYLE = `
  body { padding: 1em 1.5em; line-height: 1.5; }
  table { border-collapse: collapse; }
  th, td { padding: 0.3em 0.8em; border-bottom: 1px solid var(--vscode-editorWidget-border, #8884); vertical-align: top; }
  h3 { margin: 1.6em 0 0; }
  h3 + p { margin: 0.2em 0 0.4em; color: var(--vscode-descriptionForeground); }
  pre { padding: 0.8em; white-space: pre-wrap; background: var(--vscode-textCodeBlock-background); }
  pre code { padding: 0; background: none; }
  main { margin-top: 1em; }
  button { padding: 0.4em 1em; border: 0; border-radius: 2px; font: inherit; cursor: pointer;
    color: var(--vscode-button-foreground); background: var(--vscode-button-background); }
  button:focus-visible { outline: 1px solid var(--vscode-focusBorder); outline-offset: 2px; }`;

const SCRIPT = `
  const host = acquireVsCodeApi();
  document.querySelector("button").addEventListener("click", () => host.postMessage("copy"));
  addEventListener("message", () => (document.querySelector("[role=status]").textContent = "Copied."));`;

/** Shows some Markdown of the server's, rendered, with a button that copies its source. */
export class MarkdownPanel implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private markdown = "";

  constructor(
    private readonly server: Server,
    private readonly title: string,
    private readonly method: string,
  ) {}

  async show(): Promise<void> {
    const cards = cardsAtHand(`see its ${this.title.toLowerCase()}`);
    if (cards === undefined) {
      return;
    }
    try {
      this.markdown = await this.server.request<string>(this.method, reviewParams(cards));
      const body = await vscode.commands.executeCommand<string>("markdown.api.render", this.markdown);
      this.panel ??= this.create();
      this.panel.webview.html = page(body);
      this.panel.reveal();
    } catch (error) {
      void complain(`Cannot show the ${this.title.toLowerCase()}`, error);
    }
  }

  dispose(): void {
    this.panel?.dispose();
  }

  private create(): vscode.WebviewPanel {
    const options = { enableScripts: true, enableFindWidget: true, localResourceRoots: [] };
    const panel = vscode.window.createWebviewPanel("cards-lsp.markdown", this.title, vscode.ViewColumn.Beside, options);
    panel.onDidDispose(() => (this.panel = undefined));
    panel.webview.onDidReceiveMessage(async () => {
      await vscode.env.clipboard.writeText(this.markdown);
      await panel.webview.postMessage("copied");
    });
    return panel;
  }
}

function page(body: string): string {
  const nonce = randomUUID();
  return `<!doctype html><html lang="en"><head><meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'nonce-${nonce}'">
    <style>${STYLE}</style></head>
    <body><button type="button">Copy Markdown</button> <span role="status"></span><main>${body}</main>
    <script nonce="${nonce}">${SCRIPT}</script></body></html>`;
}
