import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import type { Page } from "playwright-core";

import { CARDS, DECK, deckFiles, HOSTILE } from "./deck";
import { until } from "./editor";
import { filesWith, manyCards, withPage } from "./page";

const names = (cards: typeof DECK) => cards.map((card) => card.name);

void test("the page shows every card with its picture, and fits a phone", () =>
  withPage(deckFiles(false), async (page) => {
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
  withPage(deckFiles(false), async (page) => {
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

    await press(...Array<string>(9).fill("Tab"), "ArrowRight", "Tab", "Enter", "Enter");
    assert.deepEqual(await shown(page), names(attacks).sort().reverse());
    assert.equal(await page.locator("[aria-sort=descending] :focus").innerText(), "Name");

    await page.getByRole("button", { name: /^Cost 2:/ }).press("Enter");
    assert.equal(await page.locator("tbody tr").count(), attacks.filter((card) => card.cost === 2).length);
    await page.getByRole("button", { name: /^Cost 2:/ }).press("Enter");
    const perEnergy = page.getByRole("row", { name: /Bog Breath/ }).locator(".pairs").first().locator("span + span");
    await page.locator("select[name=type]").selectOption("");
    assert.deepEqual(await perEnergy.allInnerTexts(), ["–", "1.5 each"]);
  }));

void test("a hostile name stays text in both views", () =>
  withPage(deckFiles(true), async (page) => {
    assert.equal(await page.locator("h2").last().innerText(), HOSTILE);
    await page.getByRole("radio", { name: "Table" }).check();
    assert.equal((await shown(page)).at(-1), HOSTILE);
    assert.deepEqual([await page.title(), await page.locator("img").count()], ["Card catalogue", 0]);
  }));

const shown = (page: Page) => page.locator("h2, tbody th > bdi").allTextContents();
const effect = (type: string, value: number, duration = 0) => ({ type, value, duration });

function card(name: string, fields: object = {}) {
  const id = name.toLowerCase().replace(/\W/g, "");
  const traits = { type: "ATTACK", rarity: "COMMON", target: "SINGLE_ENEMY", texturePath: DECK[0]?.texturePath };
  return { id, name, description: "Deal 6 damage.", cost: 1, ...traits, effects: [effect("DAMAGE", 6)], ...fields };
}

function upgrade(name: string, cost: number, damage: number) {
  return { upgrade: { name, description: `Deal ${String(damage)} damage.`, cost, rarity: "COMMON", effects: [effect("DAMAGE", damage)] } };
}

const ODD_CARDS = [
  card("Jab", upgrade("Poke+", 1, 9)),
  card("Slump", upgrade("Slump+", 2, 4)),
  card("Éclair", { description: "First line.\nSecond line." }),
  card("Miller’s Axe", { effects: [effect("SUNDER", 2)] }),
  card("Fumes", { target: "ALL_ENEMIES", effects: [effect("POISON", 2, 2)] }),
  card("Drip", { effects: [effect("POISON", 2, 2)] }),
  card("Broken", { type: "ATACK" }),
];

async function print(page: Page, name: string, landscape: boolean) {
  await page.pdf({ path: `screenshots/${name}.pdf`, format: "A4", landscape });
  return execFileSync("pdftotext", ["-raw", `screenshots/${name}.pdf`, "-"], { encoding: "utf8" }).replace(/\s+/g, " ");
}

void test("a print has every card, picture and column, and names its filter", () =>
  withPage(filesWith(manyCards(300)), async (page) => {
    const expected = manyCards(300).map(({ name }) => name);
    assert.deepEqual((await print(page, "gallery", false)).match(/Card\d{3}(?!\+)/g)?.sort(), expected);
    const pictures = execFileSync("pdfimages", ["-list", "screenshots/gallery.pdf"], { encoding: "utf8" });
    assert.ok((pictures.match(/ image /g)?.length ?? 0) >= 300, "a picture is missing");

    await page.getByRole("radio", { name: "Table" }).check();
    const headings = (await page.locator("thead th").allInnerTexts()).join(" ");
    const firstRow = (await page.locator("tbody tr").first().innerText()).replace(/\s+/g, " ").trim();
    assert.match(headings, /Cooldown\+$/);
    for (const landscape of [false, true]) {
      const text = await print(page, landscape ? "table-landscape" : "table", landscape);
      assert.deepEqual(text.match(/Card\d+/g), expected);
      assert.ok(text.includes(headings) && text.includes(firstRow), text.slice(0, 600));
      assert.match(text, /Card150 .* Name Type Rarity Target Cost /, "a later page lacks headings");
    }
    await page.locator("select[name=type]").selectOption("ATTACK");
    assert.match(await print(page, "filtered", false), /\d+ of 300 cards.* Type: Attack/);
  }));

void test("a page that was made with a filter says so", () =>
  withPage(deckFiles(false), (page) => page.getByRole("status").getByText("Cost: 0 or 1").waitFor(), ["--cost", "0,1"]));

void test("the address keeps the choices through Back and a reload, and one button clears them", () =>
  withPage(filesWith(ODD_CARDS), async (page) => {
    const [search, start] = [page.getByRole("searchbox"), page.url()];
    const holds = (text: string, cards: string[]) =>
      until(`"${text}" shows ${cards.join()}`, async () => (await search.inputValue()) === text && (await shown(page)).join() === cards.join());
    await page.locator("select[name=upgrade]").selectOption("present");
    await search.pressSequentially("slump");
    await page.getByRole("radio", { name: "Table" }).check();
    await page.reload();
    await holds("slump", ["Slump"]);
    await page.goto("data:text/plain,elsewhere");
    await page.goBack();
    await holds("slump", ["Slump"]);
    assert.equal(await page.locator("tbody tr").count(), 1);
    await page.goBack();
    await page.goBack();
    await holds("", ["Jab", "Slump"]);
    await page.goForward();
    await holds("slump", ["Slump"]);
    await page.getByRole("button", { name: "Clear all" }).click();
    await holds("", ODD_CARDS.map(({ name }) => name));
    assert.equal(page.url(), start);

    await page.goto(`${start}#type=CURSE&sort=nonsense&view=nonsense&constructor=1`);
    await page.getByText("No card matches.").waitFor();
    assert.equal(await page.getByRole("status").innerText(), "0 of 7 cards · Type: Curse");
  }));

void test("search finds what is on screen, and the cards say what is worse or wrong", () =>
  withPage(filesWith(ODD_CARDS), async (page) => {
    const panel = (name: string) => page.locator("article", { hasText: name });
    assert.equal(await page.getByRole("status").innerText(), "7 cards, 5 without an upgrade");
    assert.deepEqual(await panel("Jab").locator(".better").allInnerTexts(), ["9", "DAMAGE 9"]);
    assert.deepEqual(await panel("Jab").locator(".worse").allInnerTexts(), ["3 rounds"]);
    assert.deepEqual(await panel("Slump").locator(".worse").allInnerTexts(), ["2", "4", "DAMAGE 4"]);
    assert.equal(await panel("Éclair").locator(".text").innerText(), "First line.\nSecond line.");
    assert.match(await panel("Broken").locator(".findings").innerText(), /ATACK/);
    await page.screenshot({ path: "screenshots/odd-cards.png" });
    const searches = { "poke+": "Jab", sunder: "Miller’s Axe", "poison all": "Fumes", eclair: "Éclair", "miller's": "Miller’s Axe" };
    for (const [words, name] of Object.entries(searches)) {
      await page.getByRole("searchbox").fill(words);
      assert.deepEqual(await shown(page), [name]);
    }
  }));

void test("in a narrow table every number and heading is in view, and Show more keeps the keyboard's place", () =>
  withPage(filesWith(manyCards(300)), async (page) => {
    await page.setViewportSize({ width: 420, height: 700 });
    await page.getByRole("radio", { name: "Table" }).check();
    assert.equal(await page.locator("html").evaluate((box) => box.scrollWidth - box.clientWidth), 0);
    const count = (await shown(page)).length;
    await page.getByRole("button", { name: "Show more" }).press("Enter");
    assert.equal(await page.locator("tr:focus th > bdi").innerText(), manyCards(300)[count]?.name);
    for (const part of ["tr:focus", "thead"]) {
      const top = (await page.locator(part).boundingBox())?.y ?? -1;
      assert.ok(top >= 0 && top < 700, `${part} is at ${String(top)}`);
    }
    await page.screenshot({ path: "screenshots/narrow-table.png" });
  }));

void test("cards that a search takes away come back in their places, and those below the screen can be read and printed", () =>
  withPage(filesWith(manyCards(50)), async (page) => {
    const all = manyCards(50).map(({ name }) => name);
    for (const view of ["Table", "Cards"]) {
      await page.getByRole("radio", { name: view }).check();
      for (const isReversed of [true, false]) {
        await page.getByRole("checkbox", { name: "Reverse" }).setChecked(isReversed);
        for (const text of ["Card02", "Card01", "Card099", "Card04", "Card0"]) {
          await page.getByRole("searchbox").fill(text);
          const matching = all.filter((name) => name.startsWith(text));
          assert.deepEqual(await shown(page), isReversed ? matching.reverse() : matching);
        }
      }
    }
    const printed = await print(page, "while-searching", false);
    assert.deepEqual(printed.match(/Card\d{3}(?!\+)/g)?.sort(), all);
    await page.locator("article").last().scrollIntoViewIfNeeded();
    await until("the last card is drawn", async () => (await page.locator("h2").last().innerText()) === all.at(-1));
    await page.screenshot({ path: "screenshots/end-of-search.png" });
  }));

const RIVALS = [
  card("Smallsword", { description: "A small call. Deal 6 damage.", lore: "Forged for the marsh wardens." }),
  card("Fang", { cost: 2, rarity: "UNCOMMON", effects: [effect("DAMAGE", 3), effect("POISON", 4, 3)] }),
  card("Flick", { cost: 0, effects: [effect("DAMAGE", 3)] }),
  card("Pinch", { cost: 0, rarity: "RARE", effects: [effect("DAMAGE", 2)] }),
  card("Dregs", { description: "A small dose.", rarity: "UNCOMMON", effects: [effect("POISON", 1, 2)] }),
  card("Fumes", { target: "ALL_ENEMIES", rarity: "RARE", effects: [effect("VULNERABLE", 1, 12), effect("POISON", 12, 12), effect("SUNDER", 3)] }),
];

void test("search matches the starts of the words that a view shows, and lore is there to read and print", () =>
  withPage(filesWith(RIVALS), async (page) => {
    const found = async (words: string) => {
      await page.getByRole("searchbox").fill(words);
      return shown(page);
    };
    assert.deepEqual(await found("poison all"), ["Fumes"]);
    assert.deepEqual(await found("common"), ["Smallsword", "Flick"]);
    assert.deepEqual(await found("sword"), []);
    assert.deepEqual(await found("warden"), ["Smallsword"]);
    await page.setViewportSize({ width: 340, height: 700 });
    await page.getByText("Forged for the marsh wardens.").waitFor();
    assert.match(await print(page, "lore", false), /Forged for the marsh wardens/);
    await page.getByRole("radio", { name: "Table" }).check();
    assert.deepEqual(await found("warden"), []);
  }));

void test("the table fits 1280 pixels, keeps each number beside its effect, and sorts like with like", () =>
  withPage(filesWith(RIVALS), async (page) => {
    await page.getByRole("radio", { name: "Table" }).check();
    await page.getByRole("button", { name: "Per energy", exact: true }).click();
    assert.deepEqual(await shown(page), ["Fumes", "Dregs", "Smallsword", "Fang", "Pinch", "Flick"]);
    await page.getByRole("row", { name: /^Pinch/ }).getByText("Beaten in every number by Flick").waitFor();
    await page.getByRole("row", { name: /^Fang/ }).getByRole("listitem").filter({ hasText: /Total damage 15\s*7\.5/ }).waitFor();
    await page.screenshot({ path: "screenshots/wide-table.png" });
    for (const width of [1280, 420]) {
      await page.setViewportSize({ width, height: 760 });
      assert.equal(await page.locator("html").evaluate((box) => box.scrollWidth - box.clientWidth), 0);
      const heading = (await page.locator("th.each").first().boundingBox())?.x ?? 0;
      for (const line of await page.locator(".base + .pairs li").all()) {
        const [text, number] = [await line.locator("span").first().boundingBox(), await line.locator("span").last().boundingBox()];
        assert.ok(text?.y === number?.y && Math.abs((number?.x ?? 0) - heading) < 12, await line.innerText());
      }
    }
  }));

void test("a card's error, an entry that is no card and a fault of the whole file all show", async () => {
  await withPage(filesWith([card("Lost", { texturePath: "images/cards/lost.png" })]), async (page) => {
    assert.match(await page.locator("article .findings").innerText(), /There is no `images\/cards\/lost.png`/);
  });
  const text = `\uFEFF${JSON.stringify({ cards: [card("Jab"), 7] }, null, 2)}`;
  await withPage({ ...filesWith([]), [CARDS]: text }, async (page) => {
    assert.match(await page.locator("#faults").innerText(), /Line 1: The file starts with a byte-order mark[^]*Line \d+: Expected a card/);
    await page.screenshot({ path: "screenshots/faults.png" });
  });
});

void test("the first click on Show more after a search counts", () =>
  withPage(filesWith(manyCards(300)), async (page) => {
    await page.getByRole("searchbox").pressSequentially("card1");
    const more = page.getByRole("button", { name: "Show more" });
    // The cards get their true height as they come into view, so the page's end moves a few times.
    await until("the page rests at its end", () =>
      page.evaluate(async () => {
        const before = scrollY;
        for (let frame = 0; frame < 10; frame++) {
          scrollTo(0, document.body.scrollHeight);
          await new Promise(requestAnimationFrame);
        }
        return scrollY === before;
      }),
    );
    // With the mouse itself, since Playwright's click would follow a button that jumps.
    const place = await more.boundingBox();
    await page.mouse.click((place?.x ?? 0) + 9, (place?.y ?? 0) + 9, { delay: 100 });
    assert.equal(await page.locator("article").count(), 100);
  }));

void test("errors beyond five are counted, and an upgrade that cannot be read is not called missing", () => {
  const broken = card("Wreck", { effects: Array<object>(8).fill(effect("DAMAGE", -1)), description: "Hm." });
  return withPage(filesWith([broken, card("Quirk", { upgrade: 5 }), card("Plain")]), async (page) => {
    const panel = (name: string) => page.locator("article", { has: page.getByRole("heading", { name }) }).innerText();
    assert.match(await panel("Wreck"), /And 3 more errors\./);
    assert.match(await panel("Quirk"), /The upgrade cannot be read/);
    assert.match(await panel("Plain"), /No upgrade yet/);
    assert.equal(await page.locator("#count").innerText(), "3 cards, 2 without an upgrade");
  });
});

void test("the order by energy has a heading on each group, and a phone's table breaks no word", () =>
  withPage(filesWith(DECK), async (page) => {
    await page.locator("select[name=sort]").selectOption("Per energy");
    const groups = await page.locator(".group").allInnerTexts();
    assert.ok(groups.includes("Self: Block per energy") && groups.includes("Single enemy: Damage per energy"), groups.join());
    await page.screenshot({ path: "screenshots/catalogue-groups.png" });
    await page.getByRole("radio", { name: "Table" }).check();
    assert.deepEqual(await page.locator(".group").allInnerTexts(), groups);
    await page.setViewportSize({ width: 340, height: 1400 });
    await page.screenshot({ path: "screenshots/catalogue-phone.png" });
    const brokenWords = await page.locator("table").evaluate((table) => {
      const [walker, range, found] = [document.createTreeWalker(table, NodeFilter.SHOW_TEXT), new Range(), [] as string[]];
      while (walker.nextNode() !== null) {
        for (const { 0: word, index } of (walker.currentNode.textContent ?? "").matchAll(/\w+/g)) {
          range.setStart(walker.currentNode, index);
          range.setEnd(walker.currentNode, index + word.length);
          found.push(...(range.getClientRects().length > 1 ? [word] : []));
        }
      }
      return found;
    });
    assert.deepEqual(brokenWords, []);
  }));
