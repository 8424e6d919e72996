import assert from "node:assert/strict";
import * as path from "node:path";
import { test } from "node:test";

import { type Editor, until, withEditor } from "./editor";

/** VS Code closes a typed bracket only once it has loaded the language and coloured the lines. */
const COLOURED_TEXT = ".view-line span[class^=mtk]:not(.mtk1)";
const PAIRED_BRACKET = ".view-line .bracket-highlighting-0";
/** A file is empty for a moment while it is written. */
const DOUBLED_OR_EMPTY = /,"?,|^$/;
const FIRST = {
  id: "reed_shield",
  name: "Reed Shield",
  description: "Gain 5 Block.",
  lore: "Woven at dusk.",
  cost: 1,
  type: "SKILL",
  rarity: "COMMON",
  target: "SELF",
  effects: [{ type: "BLOCK", value: 5, duration: 0 }],
  texturePath: "images/cards/reed_shield.png",
};
const FROST_BOLT = {
  id: "frost_bolt",
  name: "Frost Bolt",
  description: "Deal 7 damage.",
  cost: 2,
  type: "POWER",
  rarity: "RARE",
  target: "SINGLE_ENEMY",
  effects: [{ type: "DAMAGE", value: 7, duration: 0 }],
  texturePath: "images/cards/frost_bolt.png",
};
const HALF = { id: FIRST.id, description: FIRST.description, effects: FIRST.effects, texturePath: FIRST.texturePath };
const file = (...cards: object[]) => `${JSON.stringify({ cards }, null, 2)}\n`;

async function openToType(editor: Editor, name: string) {
  await editor.open(name);
  await editor.see(".breadcrumbs-control", path.dirname(name));
  await editor.status("Cards: built-in");
  await editor.see(COLOURED_TEXT);
  await editor.see(PAIRED_BRACKET);
}

/** On a very busy machine the doubled punctuation is saved first, and the file is saved again once that is deleted. */
async function saveUndoubled(editor: Editor, name: string) {
  await editor.save();
  await until(`${name} has no doubled punctuation`, () => !DOUBLED_OR_EMPTY.test(editor.read(name)));
}

async function typeByHand(editor: Editor, name: string) {
  await openToType(editor, name);
  await editor.moveAfter(name, '.png"\n    }');
  // On a new line, VS Code would close the brace only if a timer had coloured the line above in time.
  await editor.type(',{\n"id": "frost_bolt",\n"name": "Fro');
  await editor.suggests("Frost Bolt");
  await editor.type('\n,\n"description": "Deal 7 damage.",\n"co');
  await editor.suggests("cost");
  await editor.type('\n2,\n"ty');
  await editor.suggests("type");
  await editor.type('\nPOWER",\n"rarity": "RA');
  await editor.suggests("RARE");
  await editor.type('\n",\n"target": "SINGLE_ENEMY",\n"effects": [{ "type": "DAMAGE", "value": 7, "duration": 0 }],\n');
  await editor.type('"texturePath": "images/cards/frost_bolt.png"');
  await editor.screenshot("typed");
  await saveUndoubled(editor, name);
  assert.deepEqual(JSON.parse(editor.read(name)), { cards: [FIRST, FROST_BOLT] });
}

async function typeThroughSnippet(editor: Editor, name: string) {
  await openToType(editor, name);
  await editor.moveAfter(name, '.png"\n    }');
  await editor.type("\ncard");
  await editor.suggests("card: SELF");
  await editor.press("ArrowDown");
  await editor.suggests("card: SINGLE_ENEMY");
  await editor.type("\nfrost_bolt\tFrost Bolt\t7\t2\t");
  await editor.suggests("ATTACK");
  await editor.screenshot("snippet");
  await editor.choose("POWER");
  await editor.choose("RARE");
  await editor.type("Cold comfort.\t");
  await editor.save();
  assert.deepEqual(JSON.parse(editor.read(name)), { cards: [FIRST, { ...FROST_BOLT, lore: "Cold comfort." }] });
}

async function typeAmidCard(editor: Editor, name: string) {
  await openToType(editor, name);
  await editor.problems(1, 0);
  await editor.moveAfter(name, '"reed_shield",');
  await editor.type('\n"na');
  await editor.suggests("name");
  await editor.type('\nReed Shield",\n"target": "SE');
  await editor.suggests("SELF");
  await editor.type('\n",\n"lore": "Woven at dusk.",');
  await saveUndoubled(editor, name);

  await editor.moveAfter(name, '"id": "reed');
  await editor.quickFix("Add `cost`, `type` and `rarity`");
  await editor.see(".view-line", /"rarity"/);
  await editor.type("3\t");
  await editor.choose("POWER");
  await editor.choose("RARE");
  await editor.save();
  assert.deepEqual(JSON.parse(editor.read(name)), { cards: [{ ...FIRST, cost: 3, type: "POWER", rarity: "RARE" }] });

  // On a busy machine a doubled quote stays for a while. It must not change how the next line is typed.
  await editor.moveAfter(name, '"reed_shield",');
  await editor.type('"');
  await editor.press("Delete", "Escape");
  await editor.type('\n"note": "At dusk.",');
  await editor.save();
  assert.match(editor.read(name), /"reed_shield","\n +"note": "At dusk\.",\n/);
}

void test("cards are typed by hand and through the snippet, and amid a card no punctuation is doubled", () => {
  const [byHand, snippet, amid] = ["by-hand/cards.json", "snippet/cards.json", "amid/cards.json"];
  return withEditor({ files: { [byHand]: file(FIRST), [snippet]: file(FIRST), [amid]: file(HALF) } }, async (editor) => {
    await typeByHand(editor, byHand);
    await typeThroughSnippet(editor, snippet);
    await typeAmidCard(editor, amid);
  });
});

/** Accepts a completion that ends with a quote and a comma, on a new line under the id. */
async function completeTarget(editor: Editor, name: string) {
  await openToType(editor, name);
  await editor.problems(1, 0);
  await editor.moveAfter(name, '"reed_shield",');
  await editor.type('\n"target": "SE');
  await editor.suggests("SELF");
  await editor.type("\n");
}

void test("a save that overtakes the deletion of doubled punctuation ends with the right file", () => {
  const name = "game/cards.json";
  return withEditor({ files: { [name]: file(HALF) } }, async (editor) => {
    await completeTarget(editor, name);
    await editor.whileExtensionsLag(async () => {
      await editor.type('",');
      await editor.press("Control+s");
      await editor.holds(name, /"SELF",",/);
    });
    await editor.holds(name, /"SELF",\n[^]*\}\n$/);
    assert.deepEqual(JSON.parse(editor.read(name)), { cards: [{ ...HALF, target: "SELF" }] });
  });
});

void test("doubled punctuation is deleted from the cards, though the author has moved on to another file", () => {
  const [name, notes] = ["game/cards.json", "0123456789".repeat(20)];
  return withEditor({ files: { [name]: file(HALF), "notes.txt": notes } }, async (editor) => {
    await editor.open("notes.txt");
    await editor.command("View: Split Editor into Right Group");
    await editor.see(".editor-group-container >> nth=1");
    await completeTarget(editor, name);
    await editor.whileExtensionsLag(async () => {
      // The space makes the first try at deleting the comma fail.
      await editor.type(", ");
      await editor.press("Control+1");
      await editor.see(".monaco-editor.focused", "0123456789");
    });
    await editor.press("Control+End");
    await editor.type("abc");
    await saveUndoubled(editor, name);
    assert.equal(editor.read("notes.txt"), `${notes}abc`);
    assert.deepEqual(JSON.parse(editor.read(name)), { cards: [{ ...HALF, target: "SELF" }] });
  });
});
