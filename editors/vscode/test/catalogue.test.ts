// The page of `list --format html`, in plain Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";

import { bundledProgram } from "../src/bundled";
import { launchBrowser } from "./browser";
import { DECK, deckFiles, HOSTILE } from "./deck";
import { write } from "./editor";

async function withPage(isHostile: boolean, steps: (page: Page) => Promise<void>) {
  const folder = fs.mkdtempSync(path.join(tmpdir(), "cards-lsp-"));
  for (const [name, content] of Object.entries(deckFiles(isHostile))) {
    write(path.join(folder, name), content);
  }
  const file = path.join(folder, "catalogue.html");
  write(file, execFileSync(bundledProgram("."), ["list", "--format", "html", folder]));
  fs.rmSync(path.join(folder, "assets"), { recursive: true });
  const browser = await launchBrowser();
  try {
    const page = await browser.newPage({ viewport: { width: 1200, height: 760 } });
    const trouble: string[] = [];
    page.on("pageerror", (error) => trouble.push(error.message));
    page.on("console", (message) => trouble.push(message.text()));
    page.on("request", (request) => trouble.push(...(/^data:|catalogue.html$/.test(request.url()) ? [] : [request.url()])));
    await page.goto(pathToFileURL(file).href);
    await steps(page);
    assert.deepEqual(trouble, []);
  } finally {
    await browser.close();
    fs.rmSync(folder, { recursive: true });
  }
}

const names = (cards: typeof DECK) => cards.map((card) => card.name);

void test("the page shows every card with its picture, and fits a phone", () =>
  withPage(false, async (page) => {
    assert.deepEqual(await page.locator("h2").allInnerTexts(), names(DECK));
    await page.waitForFunction(() => [...document.images].every((image) => image.naturalWidth === 480));
    assert.equal(await page.locator("img").count(), DECK.length);
    await page.screenshot({ path: "screenshots/catalogue-page.png" });
    await page.setViewportSize({ width: 340, height: 700 });
    for (const view of ["Cards", "Table"]) {
      await page.getByRole("radio", { name: view }).check();
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 340);
    }
  }));

void test("it is filtered and sorted by keyboard alone", () =>
  withPage(false, async (page) => {
    const press = async (...keys: string[]) => {
      for (const key of keys) {
        await page.keyboard.press(key);
      }
    };
    await press("/", "q", "q");
    await page.getByText("No card matches.").waitFor();
    await press("Backspace", "Backspace", "Tab", "a");
    const attacks = DECK.filter((card) => card.type === "ATTACK");
    assert.deepEqual(await page.locator("h2").allInnerTexts(), names(attacks));

    await press(...Array<string>(7).fill("Tab"), "ArrowRight", "Tab", "Tab", "Enter", "Enter");
    assert.deepEqual(await page.locator("tbody th").allInnerTexts(), names(attacks).sort().reverse());
    assert.equal(await page.locator("[aria-sort=descending] :focus").innerText(), "Name");

    await page.getByRole("button", { name: /^Cost 2:/ }).press("Enter");
    assert.equal(await page.locator("tbody tr").count(), attacks.filter((card) => card.cost === 2).length);
    await page.getByRole("button", { name: /^Cost 2:/ }).press("Enter");
    const perEnergy = page.getByRole("row", { name: /Bog Breath/ }).locator("td").nth(5);
    await page.locator("select[name=type]").selectOption("");
    assert.equal(await perEnergy.innerText(), "–\n1.5 each");
  }));

void test("a hostile name stays text in both views", () =>
  withPage(true, async (page) => {
    assert.equal(await page.locator("h2").last().innerText(), HOSTILE);
    await page.getByRole("radio", { name: "Table" }).check();
    assert.equal(await page.locator("tbody th").last().innerText(), HOSTILE);
    assert.deepEqual([await page.title(), await page.locator("img").count()], ["Card catalogue", 0]);
  }));
