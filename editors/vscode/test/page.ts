// The page of `list --format html`, in plain Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";

import { bundledProgram } from "../src/bundled";
import { launchBrowser } from "./browser";
import { CARDS, DECK, deckFiles } from "./deck";
import { write } from "./editor";

type Files = ReturnType<typeof deckFiles>;

/** These cards, in a checkout that tells cooldowns. */
export function filesWith(cards: object[]): Files {
  const cooldown = "class CardCooldown { int LOW_VALUE_MAX = 4, MID_VALUE_MAX = 8; }";
  return { ...deckFiles(false), [CARDS]: JSON.stringify({ cards }, null, 2), "src/main/com/csse3200/game/cards/CardCooldown.java": cooldown };
}

/** The test game's cards over and over, as Card001 and so on. */
export function manyCards(count: number) {
  const numbers = Array.from({ length: count }, (_, index) => String(index + 1).padStart(3, "0"));
  return numbers.map((number, index) => {
    const card = DECK[index % DECK.length];
    return { ...card, id: `card_${number}`, name: `Card${number}`, upgrade: { ...card?.upgrade, name: `Card${number}+` } };
  });
}

export async function withPage(files: Files, steps: (page: Page) => Promise<void>, flags: string[] = []) {
  const folder = fs.mkdtempSync(path.join(tmpdir(), "cards-lsp-"));
  for (const [name, content] of Object.entries(files)) {
    write(path.join(folder, name), content);
  }
  const file = path.join(folder, "catalogue.html");
  write(file, execFileSync(bundledProgram("."), ["list", "--format", "html", ...flags, folder], { maxBuffer: 1 << 28 }));
  fs.rmSync(path.join(folder, "assets"), { recursive: true });
  const browser = await launchBrowser();
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 760 } });
    const trouble: string[] = [];
    page.on("pageerror", (error) => trouble.push(error.message));
    page.on("console", (message) => trouble.push(message.text()));
    page.on("request", (request) => trouble.push(...(/^data:|catalogue.html(#|$)/.test(request.url()) ? [] : [request.url()])));
    await page.goto(pathToFileURL(file).href);
    await steps(page);
    assert.deepEqual(trouble, []);
  } finally {
    await browser.close();
    fs.rmSync(folder, { recursive: true });
  }
}
