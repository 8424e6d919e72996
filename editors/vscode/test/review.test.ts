import assert from "node:assert/strict";
import { test } from "node:test";

import { CARDS, commitAll, DECK, deckFiles, HOSTILE } from "./deck";
import { until, withEditor } from "./editor";

void test("the catalogue follows edits and leads to a card, and the changes can be copied", () =>
  withEditor({ files: deckFiles(true), prepare: commitAll }, async (editor) => {
    await editor.open(CARDS);
    await editor.status("Cards: built-in");
    await editor.command("Cards: Show Catalogue");
    const page = editor.webview();
    const image = page.locator("img").first();
    await until("the artwork loads", () => image.evaluate((element: HTMLImageElement) => element.naturalWidth === 1024));
    assert.equal(await page.locator("h2").last().innerText(), HOSTILE);
    assert.deepEqual([await page.locator("img").count(), await page.locator(".mark.changed").count()], [DECK.length, 0]);

    await page.getByRole("button", { name: "Reed Shield" }).click();
    const line = editor.read(CARDS).split('"reed_shield"')[0]?.split("\n").length;
    await editor.see('[id="status.editor.selection"]', `Ln ${String(line)},`);
    await editor.moveAfter(CARDS, '"value": ');
    await editor.type("1");
    const first = page.locator("article").first();
    await first.locator(".mark.changed").waitFor();
    await first.locator(".mark.error").waitFor();
    await page.locator("h1").scrollIntoViewIfNeeded();
    await editor.screenshot("catalogue");

    await editor.command("Cards: Show Changes");
    await editor.webview().getByRole("cell", { name: /DAMAGE \d+ → DAMAGE 1\d/ }).waitFor();
    await editor.webview().getByRole("button", { name: "Copy Markdown" }).click();
    await until("the Markdown is copied", async () => (await editor.clipboard()).startsWith("## Card changes"));
    await editor.screenshot("changes");

    await editor.command("Cards: Show Balance Report");
    await editor.webview().getByRole("cell", { name: `${HOSTILE} (fern_cloak)`, exact: true }).waitFor();
    assert.equal(await editor.webview().locator("img, a").count(), 0);
    assert.equal(await editor.page.locator(".tab.dirty").count(), 1, "only cards.json is unsaved");
  }));
