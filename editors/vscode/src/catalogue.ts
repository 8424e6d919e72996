import { randomUUID } from "node:crypto";
import * as vscode from "vscode";

import { complain } from "./messages";
import { cardsAtHand } from "./documents";
import { revisionInSettings } from "./review";
import type { Server } from "./server";

/** Long enough for a word to be typed. */
const PAUSE_MS = 250;

/** What this side needs of the answer to `cards-lsp/catalogue`. The page draws the rest. */
interface Catalogue {
  pictures: Record<string, string>;
  positions: { line: number; character: number }[];
}

/** One catalogue for each cards file. */
export class Catalogues implements vscode.Disposable {
  private readonly panels = new Map<string, vscode.WebviewPanel>();

  constructor(private readonly server: Server) {}

  async show(): Promise<void> {
    const cards = cardsAtHand("see its catalogue");
    if (cards === undefined) {
      return;
    }
    try {
      const page = await this.server.request<string>("cards-lsp/cataloguePage", {});
      const key = cards.uri.toString();
      const panel = this.panels.get(key) ?? new CataloguePanel(this.server, cards.uri, page).panel;
      this.panels.set(key, panel);
      panel.onDidDispose(() => this.panels.delete(key));
      panel.reveal();
    } catch (error) {
      void complain("Cannot show the catalogue", error);
    }
  }

  dispose(): void {
    vscode.Disposable.from(...this.panels.values()).dispose();
  }
}

class CataloguePanel {
  readonly panel: vscode.WebviewPanel;
  private positions: Catalogue["positions"] = [];
  private timer: NodeJS.Timeout | undefined;
  private request: vscode.CancellationTokenSource | undefined;

  constructor(
    private readonly server: Server,
    private readonly uri: vscode.Uri,
    page: string,
  ) {
    // The game's assets lie around the cards' folder, which may be all that is open.
    const localResourceRoots = [vscode.Uri.joinPath(uri, "../.."), ...(vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri)];
    const options = { enableScripts: true, enableFindWidget: true, retainContextWhenHidden: true, localResourceRoots };
    this.panel = vscode.window.createWebviewPanel("cards-lsp.catalogue", "Catalogue", vscode.ViewColumn.Beside, options);
    const { webview } = this.panel;
    const soon = (): void => {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => void this.update(), PAUSE_MS);
    };
    const listeners = vscode.Disposable.from(
      webview.onDidReceiveMessage(({ reveal }: { reveal?: number }) => (reveal === undefined ? this.update() : this.reveal(reveal))),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        this.ifOurs([document.uri], soon);
      }),
      vscode.languages.onDidChangeDiagnostics(({ uris }) => {
        this.ifOurs(uris, soon);
      }),
      // A commit changes the marks, and is made while something else has the focus.
      vscode.window.onDidChangeWindowState(soon),
      vscode.workspace.onDidChangeConfiguration(soon),
      this.panel.onDidChangeViewState(soon),
    );
    this.panel.onDidDispose(() => {
      clearTimeout(this.timer);
      this.request?.cancel();
      listeners.dispose();
    });
    const nonce = randomUUID();
    webview.html = page
      .replace("img-src data:", `img-src ${webview.cspSource}`)
      .replace("script-src 'unsafe-inline'", `script-src 'nonce-${nonce}'`)
      .replace('<script type="module"', `<script type="module" nonce="${nonce}"`);
  }

  private ifOurs(uris: readonly vscode.Uri[], act: () => void): void {
    if (uris.some((uri) => uri.toString() === this.uri.toString())) {
      act();
    }
  }

  private async update(): Promise<void> {
    // The server asks git meanwhile, so an older answer could come after a newer one.
    this.request?.cancel();
    const { token } = (this.request = new vscode.CancellationTokenSource());
    try {
      if (this.panel.visible) {
        const { webview } = this.panel;
        const params = { uri: this.uri.toString(), since: revisionInSettings(await vscode.workspace.openTextDocument(this.uri)) };
        const catalogue = await this.server.request<Catalogue>("cards-lsp/catalogue", params, token);
        if (token.isCancellationRequested) {
          return;
        }
        const pictures = Object.entries(catalogue.pictures).map(([name, file]) => [name, webview.asWebviewUri(vscode.Uri.parse(file)).toString()] as const);
        this.positions = catalogue.positions;
        await webview.postMessage({ ...catalogue, pictures: Object.fromEntries(pictures) });
      }
    } catch (error) {
      if (!token.isCancellationRequested) {
        this.server.log.warn(`The catalogue is not up to date: ${String(error)}`);
      }
    }
  }

  private async reveal(card: number): Promise<void> {
    const place = this.positions[card];
    if (place === undefined) {
      return;
    }
    const position = new vscode.Position(place.line, place.character);
    const shown = vscode.window.visibleTextEditors.find((editor) => editor.document.uri.toString() === this.uri.toString());
    const viewColumn = shown?.viewColumn ?? (this.panel.viewColumn === vscode.ViewColumn.One ? vscode.ViewColumn.Beside : vscode.ViewColumn.One);
    const editor = await vscode.window.showTextDocument(this.uri, { viewColumn, selection: new vscode.Range(position, position) });
    editor.revealRange(editor.selection, vscode.TextEditorRevealType.AtTop);
  }
}
