import * as vscode from "vscode";
import {
  DocumentFormattingRequest,
  DocumentRangeFormattingRequest,
  LanguageClient,
  MessageType,
  RevealOutputChannelOn,
  ShowMessageNotification,
  State,
} from "vscode-languageclient/node";

import { withCardCommands } from "./card-commands";
import { environment, probe, serverCommand } from "./command";
import { CARD_FILES, CARDS_LANGUAGE, isEnabled, needsServer } from "./documents";
import { chooseResults, withGameTests } from "./game-tests";
import type { Language } from "./language";
import type { List, ListView } from "./list-view";
import { complain, tell } from "./messages";
import { otherFiles } from "./other-files";
import { RULE_LINK } from "./rules";
import type { Status, CardsStatus } from "./status";

/** A hover is about 250 pixels high, and the table goes below the picture. */
const HOVER_IMAGE_WIDTH = 96;

/** The language server's process. It starts with the first cards file or pool, not with any JSON file. */
export class Server {
  private client: LanguageClient | undefined;
  private wasStarted = false;
  /** Starts and stops wait for each other. */
  private queue: Promise<void> = Promise.resolve();

  constructor(
    private readonly context: vscode.ExtensionContext,
    readonly log: vscode.LogOutputChannel,
    private readonly status: Status,
    private readonly language: Language,
    private readonly listView: ListView,
  ) {}

  async startIfNeeded(): Promise<void> {
    if (!this.wasStarted && vscode.workspace.textDocuments.some(needsServer)) {
      await this.restart();
    }
  }

  restart(): Promise<void> {
    this.wasStarted = true;
    this.queue = this.stop().then(() => this.start());
    return this.queue;
  }

  stop(): Promise<void> {
    this.queue = this.queue.then(async () => {
      const client = this.client;
      this.client = undefined;
      await client?.dispose().catch((error: unknown) => {
        this.log.warn(`The server did not stop cleanly: ${String(error)}`);
      });
    });
    return this.queue;
  }

  async request<T>(method: string, params: object, token?: vscode.CancellationToken): Promise<T> {
    await this.queue;
    if (this.client === undefined) {
      throw new Error("The cards server is not running");
    }
    return token === undefined ? this.client.sendRequest(method, params) : this.client.sendRequest(method, params, token);
  }

  private async start(): Promise<void> {
    if (!isEnabled()) {
      this.status.setState("off");
      return;
    }
    let command: string | undefined;
    // Windows looks for a program in the working folder first, so that must not be the workspace.
    const cwd = this.context.extensionPath;
    this.status.setState("starting");
    try {
      command = serverCommand(this.context);
      this.log.info(`Starting ${await probe(command, cwd)} from ${command}`);
      this.client = this.createClient(command, cwd);
      await this.client.start();
    } catch (error) {
      this.status.setState("stopped");
      void this.reportFailure(command, error);
    }
  }

  private createClient(command: string, cwd: string): LanguageClient {
    const options = {
      documentSelector: CARD_FILES,
      outputChannel: this.log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      initializationOptions: {
        hoverImageWidth: HOVER_IMAGE_WIDTH,
        ruleLink: RULE_LINK,
        statusNotifications: true,
        snippetChoices: true,
        choosesResults: true,
        showsLists: true,
        git: vscode.workspace.isTrusted,
        runTestsOnSave: vscode.workspace.getConfiguration("cards-lsp").get("tests.runOnSave", true),
      },
      middleware: withCardCommands(withGameTests(otherFiles)),
    };
    const env = { ...environment(), CARDS_LSP_LOG: vscode.workspace.getConfiguration("cards-lsp").get("server.logLevel", "error") };
    const client = new LanguageClient("cards-lsp", "Cards", { command, args: ["--stdio"], options: { cwd, env } }, options);
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Running) {
        // Its features are registered once the start that is under way has ended.
        void client.start().then(() => {
          formatOnlyOurLanguage(client);
        });
      }
      this.status.setState(newState === State.Running ? "running" : newState === State.Starting ? "starting" : "stopped");
    });
    client.onRequest("cards-lsp/chooseResults", chooseResults);
    client.onNotification("cards-lsp/showList", (list: List) => void this.listView.show(list));
    client.onNotification("cards-lsp/updateList", (list: List) => void this.listView.update(list));
    client.onNotification(ShowMessageNotification.type, ({ type, message }) => {
      void tell(type === MessageType.Error ? "error" : type === MessageType.Warning ? "warning" : "information", message);
    });
    client.onNotification("cards-lsp/status", (cards: CardsStatus) => {
      this.status.setCards(cards);
      void this.language.setVerdict(cards.uri, cards.isCards);
    });
    return client;
  }

  private async reportFailure(command: string | undefined, error: unknown): Promise<void> {
    const isMissing = error instanceof Error && "code" in error && error.code === "ENOENT";
    const cause = isMissing ? "there is no such program" : error instanceof Error ? error.message : String(error);
    const what = `The cards server could not start${command === undefined ? "" : ` from ${command}`}`;
    this.log.error(`${what}: ${cause}`);
    const choice = await complain(what, cause, "Open Settings", "Show Log");
    if (choice === "Open Settings") {
      await vscode.commands.executeCommand("workbench.action.openSettings", "cards-lsp.server.path");
    } else if (choice === "Show Log") {
      this.log.show();
    }
  }
}

/** In plain JSON, a second formatter would make VS Code ask which one to use. */
function formatOnlyOurLanguage(client: LanguageClient): void {
  const features = [client.getFeature(DocumentFormattingRequest.method), client.getFeature(DocumentRangeFormattingRequest.method)];
  for (const feature of features) {
    feature.clear();
    feature.register({ id: "formatting", registerOptions: { documentSelector: [{ language: CARDS_LANGUAGE }] } });
  }
}
