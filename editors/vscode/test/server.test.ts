import assert from "node:assert/strict";
import { test } from "node:test";

import { CARDS, commitAll, DECK, deckFiles } from "./deck";
import { withEditor } from "./editor";

const SETTINGS = ".vscode/settings.json";
const FILES = { "cards.json": "{}", [SETTINGS]: '{ "cards-lsp.server.path": "tools/nothing" }' };

void test("a server that cannot start is reported, and starts once the setting is fixed", () =>
  withEditor({ files: FILES }, async (editor) => {
    await editor.open("cards.json");
    await editor.see(".notification-list-item", /could not start from .*nothing: there is no such program/);
    await editor.status("Cards: stopped");
    await editor.screenshot("cannot-start");

    await editor.writeOutside(SETTINGS, "{}");
    await editor.problems(1, 0);
    await editor.command("Cards: Restart Server");
    await editor.logs(/process\sexited/);
    await editor.status("Cards: built-in");
    await editor.command("Cards: Show Log");
    await editor.see(".panel .view-lines", /Starting\scards-lsp/);
    await editor.problems(1, 0);
  }));

void test("in Restricted Mode the checks and the catalogue work, but neither git nor the workspace's server is run", () => {
  const files = { ...deckFiles(false), [SETTINGS]: FILES[SETTINGS] };
  return withEditor({ files, prepare: commitAll, restricted: true }, async (editor) => {
    await editor.open(CARDS);
    await editor.see(".statusbar-item", "Restricted Mode");
    await editor.status("Cards: built-in");
    await editor.press("F1");
    await editor.see(".quick-input-widget input");
    await editor.page.keyboard.type("Cards: Show");
    await editor.see(".quick-input-list .monaco-list-row", "Show Catalogue");
    assert.equal(await editor.page.locator(".quick-input-list .monaco-list-row", { hasText: "Cards: Show Changes" }).count(), 0);
    await editor.press("Escape");
    await editor.typeOver(CARDS, '"cost": 1', "-1");
    await editor.problems(1, 0);
    await editor.command("Cards: Show Catalogue");
    await editor.webview().getByText("Changes are not marked: git is not run").waitFor();
    assert.equal(await editor.webview().locator("article").count(), DECK.length);
    await editor.screenshot("restricted");
  });
});

void test("it works where cards.json is set to be plain JSON, and offers the config's keys", () => {
  const files = { "cards.json": "{}", "cards-lsp.json": "{ }" };
  return withEditor({ files, settings: { "files.associations": { "cards.json": "json" } } }, async (editor) => {
    await editor.open("cards.json");
    await editor.problems(1, 0);
    await editor.open("cards-lsp.json");
    await editor.moveAfter("cards-lsp.json", "{");
    await editor.press("Control+Space");
    await editor.see(".suggest-widget.visible .monaco-list-row", "scaffoldFactor");
  });
});

void test("someone else's cards.json is plain JSON, and so is ours while the setting is off", () => {
  const flashCards = "french/cards.json";
  const files = { [flashCards]: '{"cards":[{"front":"chien","back":"dog"}]}', "deck/cards.json": "{}", [SETTINGS]: "{}" };
  return withEditor({ files }, async (editor) => {
    const language = (name: RegExp) => editor.see('[id="status.editor.mode"]', name);
    await editor.open(flashCards);
    await editor.logs(/left\salone/);
    await language(/^\s*JSON/);
    await editor.problems(0, 0);
    // The breadcrumbs show that VS Code's own JSON server has started.
    await editor.moveAfter(flashCards, '"chi');
    await editor.see(".monaco-breadcrumb-item", "front");
    await editor.command("Format Document");
    await editor.see(".tab.active.dirty");
    await editor.save();
    assert.match(editor.read(flashCards), /"front": "chien"/);

    await editor.open("deck/cards.json");
    await language(/Cards JSON/);
    await editor.problems(1, 0);
    await editor.writeOutside(SETTINGS, '{ "cards-lsp.enable": false }');
    await editor.problems(0, 0);
    await language(/^\s*JSON/);
    await editor.writeOutside(SETTINGS, "{}");
    await editor.problems(1, 0);
    await language(/Cards JSON/);
  });
});
