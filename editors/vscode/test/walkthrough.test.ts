import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import * as path from "node:path";
import { test } from "node:test";
import type { Locator } from "playwright-core";

import { type Editor, until, withEditor } from "./editor";

const loaded = (pictures: Locator) => pictures.evaluateAll((all: HTMLImageElement[]) => all.filter((one) => one.naturalWidth > 0).length);

const SETTINGS = {
  // As for a newcomer. A new profile that has never shown this page opens VS Code's own walkthrough in place of ours.
  "workbench.startupEditor": "welcomePage",
  // A step takes the focus when its animation ends, and a test clicks the step's button sooner than a person can.
  "workbench.reduceMotion": "on",
};

function withoutCards(steps: (editor: Editor) => Promise<void>): Promise<void> {
  return withEditor({ files: { "cards-lsp.json": "{}" }, settings: SETTINGS }, async (editor) => {
    await editor.see(".gettingStartedContainer");
    // A palette that opens before VS Code has read the extension lacks its commands. The config's language shows that it has.
    await editor.open("cards-lsp.json");
    await editor.see('[id="status.editor.mode"]', "JSON with Comments");
    await editor.command("View: Close All Editors");
    await steps(editor);
  });
}

/** Opens a step of the walkthrough, and clicks its button. */
async function follow(editor: Editor, step: string, button: string) {
  await editor.page.locator(".getting-started-step", { hasText: step }).locator(".step-title").click();
  await (await editor.see(".getting-started-step.expanded .monaco-button", button)).click();
  await editor.see(".editor-instance .monaco-editor.focused");
}

void test("the walkthrough, step by step, in a folder without cards", () =>
  withoutCards(async (editor) => {
    await editor.page.setViewportSize({ width: 1600, height: 900 });
    await editor.command("Cards: Get Started");
    await editor.see(".getting-started-step.expanded", "Fix a mistake");
    await until("the step's picture shows", async () => (await loaded(editor.page.locator(".getting-started-media img"))) === 1);
    await editor.screenshot("walkthrough");

    await follow(editor, "Fix a mistake", "Open the Example");
    await editor.problems(1, 0);
    await editor.firstFix("BLOCK", "walkthrough-mistake");
    await editor.problems(0, 0);
    await editor.see(".getting-started-step .codicon.complete");
    assert.equal(await editor.page.locator(".getting-started-step .codicon.complete").count(), 1);

    await follow(editor, "Add an upgrade", "Go to Moon Well");
    await editor.firstFix("Add upgrade", "walkthrough-upgrade");
    await editor.see(".view-line", /Moon\sWell\+/);
    await editor.press("Escape");

    await follow(editor, "Rebalance a card", "Go to the Damage");
    await editor.type("12");
    await editor.firstFix("Update", "walkthrough-rebalance");
    await editor.see(".view-line", /Deal\s18\sdamage/);

    await follow(editor, "Add your own card", "Go to the Example");
    await editor.command("Cards: New Card");
    await editor.see(".quick-input-message", "The name of the new card");
    await editor.type("Reed Flute\n");
    await editor.see(".quick-input-message", "What does it do?");
    await editor.press("Enter");
    await editor.see(".view-line", "reed_flute");
    await editor.save();

    await follow(editor, "See all the cards", "Go to the Example");
    await editor.command("Cards: Show Catalogue");
    await editor.webview().getByText("Reed Flute+").waitFor();
    await until("the artwork shows", async () => (await loaded(editor.webview().locator("img"))) > 0);
    await editor.problems(0, 0);
    await editor.screenshot("walkthrough-catalogue");

    const temporary = path.join(editor.workspace, "../tmp");
    const copies = readdirSync(temporary).filter((name) => name.startsWith("cards-example-"));
    assert.equal(copies.length, 1);
    assert.match(readFileSync(path.join(temporary, ...copies, "assets/configs/cardAcquisitionPool.json"), "utf8"), /reed_flute/);
  }));

void test("a rule's code in Problems opens its explanation, and the extension's page has its pictures", () =>
  withoutCards(async (editor) => {
    await editor.command("Cards: Open the Example");
    await editor.problems(1, 0);
    await editor.command("View: Toggle Problems");
    const row = await editor.see(".markers-panel .monaco-list-row", "BLOK");
    await row.getByText("Unknown effect type").dblclick();
    await editor.openFixes("BLOCK");
    await editor.screenshot("mistake");
    await editor.press("Escape");
    await row.locator("a", { hasText: "unknown-value" }).click();
    await editor.webview().getByRole("heading", { name: "unknown-value" }).waitFor();
    await editor.screenshot("explanation");

    // `.ci/run` packs the extension for a repository at this address.
    const pictures = /^https:\/\/example\.invalid\/owner\/cards-lsp\/raw\/\w+\/editors\/vscode\//;
    await editor.page.context().route(pictures, (route) => route.fulfill({ path: route.request().url().replace(pictures, "") }));
    await editor.command("View: Close All Editors");
    await editor.command("View: Show Extensions");
    await (await editor.see(".extension-list-item .name", "Cards")).click();
    const count = readFileSync("README.md", "utf8").match(/^!\[/gm)?.length ?? 0;
    assert.ok(count > 0);
    await editor.webview().getByRole("heading", { name: "Commands and settings" }).waitFor();
    await until("every picture shows", async () => (await loaded(editor.webview().locator("img"))) === count);
    await editor.screenshot("extension-page");
  }));
