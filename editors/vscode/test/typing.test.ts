import assert from "node:assert/strict";
import * as path from "node:path";
import { test } from "node:test";

import { type Editor, withEditor } from "./editor";

/** VS Code closes a typed bracket only once it has loaded the language and coloured the lines. */
const COLOURED_TEXT = ".view-line span[class^=mtk]:not(.mtk1)";
const PAIRED_BRACKET = ".view-line .bracket-highlighting-0";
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

async function typeByHand(editor: Editor, name: string) {
  await openToType(editor, name);
  await editor.moveAfter(name, '.png"\n    }');
  // On a new line, VS Code would close the brace only if a timer had coloured the line above in time.
  await editor.type(',{\n"id": "frost_bolt",\n"name": "Fro');
  await editor.suggests("Frost Bolt");
  await editor.type('\n",\n"description": "Deal 7 damage.",\n"co');
  await editor.suggests("cost");
  await editor.type('\n2,\n"ty');
  await editor.suggests("type");
  await editor.type('\nPOWER",\n"rarity": "RA');
  await editor.suggests("RARE");
  await editor.type('\n",\n"target": "SINGLE_ENEMY",\n"effects": [{ "type": "DAMAGE", "value": 7, "duration": 0 }],\n');
  await editor.type('"texturePath": "images/cards/frost_bolt.png"');
  await editor.screenshot("typed");
  await editor.save();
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
  await editor.save();

  await editor.moveAfter(name, '"id": "reed');
  await editor.quickFix("Add `cost`, `type` and `rarity`");
  await editor.see(".view-line", /"rarity"/);
  await editor.type("3\t");
  await editor.choose("POWER");
  await editor.choose("RARE");
  await editor.save();
  assert.deepEqual(JSON.parse(editor.read(name)), { cards: [{ ...FIRST, cost: 3, type: "POWER", rarity: "RARE" }] });
}

void test("cards are typed by hand and through the snippet, and amid a card no punctuation is doubled", () => {
  const [byHand, snippet, amid] = ["by-hand/cards.json", "snippet/cards.json", "amid/cards.json"];
  return withEditor({ files: { [byHand]: file(FIRST), [snippet]: file(FIRST), [amid]: file(HALF) } }, async (editor) => {
    await typeByHand(editor, byHand);
    await typeThroughSnippet(editor, snippet);
    await typeAmidCard(editor, amid);
  });
});

void test("what is typed after a completion is saved as meant while extensions lag", () => {
  const name = "game/cards.json";
  return withEditor({ files: { [name]: file(HALF) } }, async (editor) => {
    await openToType(editor, name);
    await editor.problems(1, 0);
    await editor.moveAfter(name, '"reed_shield",');
    await editor.type('\n"target": "SE');
    await editor.suggests("SELF");
    await editor.whileExtensionsLag(async () => {
      await editor.type('\n",\n"name": "Reed Shield",\n"cost": 1,');
      await editor.press("Control+s");
      await editor.holds(name, /"cost"[^]*\}\n$/);
      assert.deepEqual(JSON.parse(editor.read(name)), { cards: [{ ...HALF, target: "SELF", name: FIRST.name, cost: 1 }] });
    });
  });
});
