// Real VS Code, as code-server in Chromium, with the packaged extension in a fresh profile.

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { setTimeout } from "node:timers/promises";
import type { Browser, FrameLocator, Locator, Page } from "playwright-core";

import { find, launchBrowser, ROOT } from "./browser";

export { ROOT };
const LIGHT_BULB = ".lightBulbWidget, .glyph-margin-widgets [class*=lightbulb]";
const VSIX = path.join(ROOT, "cards-lsp.vsix");
const TIMEOUT_MS = 60_000;
const PROBE_MS = 1000;
const KEYSTROKE_MS = 70;
/** After an action, VS Code holds its own requests back on a timer. One for an old place can then cancel a newer one. */
const HELD_BACK_MS = 1000;
/** How long after a cursor move VS Code asks for actions. */
const ASKS_AFTER_MS = 250;
/** VS Code sets this mark when the last of its own parts has started, which can be ten seconds after a file shows. */
const STARTED_MARK = "code/didCreateWorkbenchContributions/4";

const SETTINGS = {
  "telemetry.telemetryLevel": "off",
  "update.mode": "none",
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "workbench.enableExperiments": false,
  "workbench.startupEditor": "none",
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "security.workspace.trust.startupPrompt": "never",
  "json.schemaDownload.enable": false,
  "git.enabled": false,
  "files.autoSave": "off",
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "editor.cursorBlinking": "solid",
  "workbench.reduceMotion": "on",
  "remote.autoForwardPorts": false,
  "editor.stickyScroll.enabled": false,
};

export interface Options {
  files: Record<string, string | Buffer>;
  settings?: Record<string, unknown>;
  restricted?: boolean;
  /** The `git.path` setting. */
  gitPath?: string;
  /** Runs in the workspace before the editor starts. */
  prepare?: (workspace: string) => void;
}

export function write(file: string, content: string | Buffer) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, content);
}

export async function until(what: string, holds: () => boolean | Promise<boolean>) {
  const deadline = Date.now() + TIMEOUT_MS;
  while (!(await holds())) {
    if (Date.now() > deadline) {
      throw new Error(`timed out waiting until ${what}`);
    }
    await setTimeout(50);
  }
}

function startCodeServer(home: string, restricted: boolean): ChildProcess {
  const program = find("code-server");
  // It needs its own Node first on PATH. The extension must work with no cards-lsp there.
  const PATH = `${path.dirname(program)}:/usr/bin:/bin`;
  const env = { HOME: home, TMPDIR: `${home}/tmp`, PATH, EXTENSIONS_GALLERY: "{}", NODE_COMPILE_CACHE: path.resolve("dist/compiled") };
  fs.mkdirSync(env.TMPDIR);
  // Each build is installed once, for all the tests.
  const extensions = path.resolve("dist/extensions", String(fs.statSync(VSIX).mtimeMs));
  const profile = ["--user-data-dir", `${home}/data`, "--extensions-dir", extensions];
  const common = [...profile, "--disable-telemetry", "--disable-update-check"];
  // The lock makes a test that runs alongside wait until that is done.
  fs.mkdirSync(extensions, { recursive: true });
  const installOnce = ["sh", "-c", `[ -e "$0/extensions.json" ] || exec "$@"`, extensions, program, ...common, "--install-extension", VSIX];
  execFileSync("flock", [extensions, ...installOnce], { env });
  const serve = ["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-getting-started-override", "--disable-proxy"];
  const trust = restricted ? [] : ["--disable-workspace-trust"];
  return spawn(program, [...common, ...serve, ...trust], { env, detached: true, stdio: ["ignore", "pipe", "ignore"] });
}

/** If `steps` fail, `screenshots/failure-NAME.png` shows the screen, and the temporary folder NAME keeps the files and logs. */
export async function withEditor(options: Options, steps: (editor: Editor) => Promise<void>) {
  const home = fs.mkdtempSync(path.join(tmpdir(), "cards-lsp-"));
  const workspace = path.join(home, "game");
  for (const [name, content] of Object.entries(options.files)) {
    write(path.join(workspace, name), content);
  }
  options.prepare?.(workspace);
  write(path.join(home, "data/User/settings.json"), JSON.stringify({ ...SETTINGS, ...options.settings }));
  // This setting belongs to the machine, whose settings a remote editor keeps apart from the user's.
  write(path.join(home, "data/Machine/settings.json"), JSON.stringify({ "git.path": options.gitPath }));

  const server = startCodeServer(home, options.restricted ?? false);
  let browser: Browser | undefined;
  let editor: Editor | undefined;
  try {
    let output = "";
    server.stdout?.on("data", (chunk: Buffer) => (output += chunk.toString()));
    const address = () => /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(output)?.[1];
    await until("code-server listens", () => address() !== undefined);
    browser = await launchBrowser();
    const page = await browser.newPage({ viewport: { width: 1280, height: 760 }, permissions: ["clipboard-read", "clipboard-write"] });
    page.setDefaultTimeout(TIMEOUT_MS);
    editor = new Editor(page, workspace, server);
    await page.goto(`${address() ?? ""}/?folder=${encodeURIComponent(workspace)}`);
    await steps(editor);
  } catch (error) {
    await editor?.screenshot(`failure-${path.basename(home)}`);
    throw error;
  } finally {
    await browser?.close();
    if (server.pid !== undefined) {
      process.kill(-server.pid, "SIGKILL");
    }
  }
  // A shell that is ending may still write its history.
  await fs.promises.rm(home, { recursive: true, force: true, maxRetries: 5 });
}

export class Editor {
  constructor(
    readonly page: Page,
    readonly workspace: string,
    private readonly server: ChildProcess,
  ) {}

  read(name: string): string {
    return fs.readFileSync(path.join(this.workspace, name), "utf8");
  }

  /** Changes a file behind the editor's back, once, so that a lost event fails the test. */
  async writeOutside(name: string, content: string) {
    // VS Code starts its watcher in its own time. It is up once the Explorer notices a file that nothing else is about.
    let count = 0;
    await until("VS Code watches the workspace", async () => {
      const isUp = await this.firstVisible(".explorer-folders-view .monaco-list-row", "watched-").isVisible();
      if (!isUp) {
        write(path.join(this.workspace, `watched-${String(count++)}.txt`), "");
        await setTimeout(PROBE_MS);
      }
      return isUp;
    });
    write(path.join(this.workspace, name), content);
  }

  /** As on a busy machine, the extensions hear of `steps` only when those are over. */
  async whileExtensionsLag(steps: () => Promise<void>) {
    const signal = (name: string) => execFileSync("pkill", [`-${name}`, "--pgroup", String(this.server.pid), "--full", "type=extensionHost"]);
    signal("STOP");
    await steps();
    signal("CONT");
  }

  async see(selector: string, text?: string | RegExp, timeout = TIMEOUT_MS): Promise<Locator> {
    const found = this.firstVisible(selector, text);
    await found.waitFor({ timeout });
    return found;
  }

  /** The page in the webview that is showing. */
  webview(): FrameLocator {
    return this.page.locator("iframe.webview.ready").filter({ visible: true }).last().contentFrame().frameLocator("#active-frame");
  }

  /** Waits for a line of the list in the Cards panel. */
  async listed(text: string | RegExp): Promise<Locator> {
    const line = this.webview().getByRole("listitem").filter({ hasText: text }).first();
    await line.waitFor();
    return line;
  }

  clipboard(): Promise<string> {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  async press(...keys: string[]) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
    }
  }

  /** Types at a person's pace, so that the suggestion list opens and follows. `\n` is Enter and `\t` is Tab. */
  async type(text: string) {
    for (const character of text) {
      const key = { "\n": "Enter", "\t": "Tab" }[character];
      await (key === undefined ? this.page.keyboard.type(character) : this.press(key));
      await setTimeout(KEYSTROKE_MS);
    }
  }

  /** Waits until the suggestion list has this row chosen. */
  async suggests(label: string) {
    await this.see(".suggest-widget.visible .monaco-list-row.focused", label);
  }

  /** Types a tab stop's choice, then Tab. The old row stays chosen until the list has caught up with the first letter. */
  async choose(name: string) {
    await this.see(".suggest-widget.visible .monaco-list-row.focused");
    await this.type(name.slice(0, 1));
    await this.suggests(name);
    await this.type(`${name.slice(1)}\t`);
  }

  async holds(name: string, wanted: RegExp) {
    await until(`${name} matches ${String(wanted)}`, () => fs.existsSync(path.join(this.workspace, name)) && wanted.test(this.read(name)));
  }

  async open(name: string) {
    await this.see(".explorer-folders-view .monaco-list-row");
    await this.pick("Control+p", name, path.basename(name) + (path.dirname(name) === "." ? "" : path.dirname(name)));
    await this.see(".tab.active", path.basename(name));
    await this.see(".editor-instance .view-line");
  }

  async command(title: string) {
    await this.pick("F1", title, title);
  }

  /** Puts the cursor just after the first `needle` of a file, which must be saved and showing. */
  async moveAfter(name: string, needle: string) {
    const text = this.read(name);
    const lines = text.slice(0, text.indexOf(needle) + needle.length).split("\n");
    const [line, column] = [String(lines.length), String((lines.at(-1) ?? "").length + 1)];
    await this.pick("Control+g", `${line}:${column}`, line);
    await this.see('[id="status.editor.selection"]', `Ln ${line}, Col ${column}`);
  }

  async problems(errors: number, warnings: number) {
    await this.see('[id="status.problems"]', new RegExp(`^\\s*${String(errors)}\\s+${String(warnings)}(\\s|$)`));
  }

  async status(text: string) {
    await this.see('[id="cards-lsp.cards-lsp.status"]', text);
  }

  async openFixes(title: string) {
    await this.lightBulb();
    await this.press("Control+.");
    await this.see(".action-widget .monaco-list-row", title);
  }

  /** The cursor must be where there is a quick fix. */
  async fixAll() {
    await this.lightBulb();
    await this.command("Fix All");
  }

  /** Waits for a line in the file behind "Cards: Show Log". */
  async logs(line: RegExp) {
    const folder = path.join(this.workspace, "../data/logs");
    const logs = () => fs.readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith("Cards.log"));
    await until(`the log has ${String(line)}`, () => logs().some((name) => line.test(fs.readFileSync(path.join(folder, name), "utf8"))));
  }

  async quickFix(title: string, screenshot?: string) {
    await this.openFixes(title);
    const focused = this.page.locator(".action-widget .monaco-list-row.focused");
    await until(`"${title}" is chosen`, async () => {
      const isChosen = (await focused.innerText()).includes(title);
      await this.press(...(isChosen ? [] : ["ArrowDown"]));
      return isChosen;
    });
    if (screenshot !== undefined) {
      await this.screenshot(screenshot);
    }
    await this.press("Enter");
  }

  /** Ctrl+. and Enter. */
  async firstFix(title: string, screenshot: string) {
    await this.openFixes(title);
    await this.see(".action-widget .monaco-list-row.focused", title);
    await this.screenshot(screenshot);
    await this.press("Enter");
  }

  /** Types over the last character of the first `needle`, in a file that is saved and showing. */
  async typeOver(name: string, needle: string, text: string) {
    await this.moveAfter(name, needle);
    await this.press("Shift+ArrowLeft");
    await this.type(text);
    await this.press("Escape");
  }

  /** Waits until the number at the cursor is linked with the one in its description. */
  async linked() {
    await until("two numbers are linked", async () => (await this.page.locator(".linked-editing-decoration").count()) === 2);
  }

  /** Like `typeOver`, for a number that the description follows. */
  async typeOverLinked(name: string, needle: string, text: string) {
    await this.moveAfter(name, needle);
    await this.linked();
    await this.press("Shift+ArrowLeft");
    await this.type(text);
  }

  async save() {
    await this.command("File: Save All Files");
    await this.page.locator(".tab.dirty").first().waitFor({ state: "detached" });
  }

  /** Commits from Source Control, once that shows `row`. The message is added to the one of a refused commit. */
  async commit(row: string, message: string) {
    await this.command("Source Control: Focus on Changes View");
    await this.see(".scm-editor.synthetic-focus");
    await this.command("Git: Refresh");
    await this.see(".scm-view .monaco-list-row", row);
    await this.see(".scm-editor.synthetic-focus");
    await this.type(message);
    await this.press("Control+Enter");
  }

  async screenshot(name: string) {
    await this.page.screenshot({ path: `screenshots/${name}.png`, animations: "disabled" });
  }

  private firstVisible(selector: string, text?: string | RegExp): Locator {
    return this.page.locator(selector, { hasText: text }).filter({ visible: true }).first();
  }

  /**
   * Shortly after each cursor move VS Code asks for actions by itself, and that cancels a request of the author's.
   * The bulb's coming shows that it has had its answer. But the bulb stays away after a move made from a menu, and
   * lingers after any other. So the cursor goes to the top of the file, where there is no action, and comes back.
   */
  private async lightBulb() {
    // One of those parts adds a source of actions, and that cancels the request that is under way.
    await until("VS Code has started", () => this.page.evaluate((mark) => performance.getEntriesByName(mark).length > 0, STARTED_MARK));
    await this.see(".editor-instance .monaco-editor.focused");
    await setTimeout(HELD_BACK_MS);
    await this.press("ArrowLeft", "ArrowRight");
    const bulb = await this.see(LIGHT_BULB);
    await this.press("Control+Home");
    await bulb.waitFor({ state: "hidden" });
    await this.press("Control+u");
    // A late answer for an earlier move can bring the bulb too soon. A page's timers fire in order, however busy it is.
    await this.page.evaluate((delay) => new Promise((resolve) => window.setTimeout(resolve, delay)), ASKS_AFTER_MS + 1);
    await bulb.waitFor();
  }

  private async pick(shortcut: string, typed: string, row: string) {
    await this.press(shortcut);
    await this.see(".quick-input-widget input");
    await this.page.keyboard.type(typed);
    await this.see(".quick-input-list .monaco-list-row.focused", row);
    await this.press("Enter");
  }
}
