import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { ROOT, withEditor } from "./editor";

const EXAMPLE = readFileSync(`${ROOT}/examples/cards.json`, "utf8");
const FILE = "cards.json";

void test("errors appear on typing, an effect completes, and the scaffold is saved", () =>
  withEditor({ files: { [FILE]: EXAMPLE } }, async (editor) => {
    await editor.open(FILE);
    await editor.see(".squiggly-error");
    await editor.problems(2, 0);

    await editor.moveAfter(FILE, '"cost": ');
    await editor.page.keyboard.type("-");
    await editor.press("Control+Shift+M");
    await editor.see(".markers-panel .monaco-list-row", /`\w+`: The cost is -1, but it must be 0 or more/);
    await editor.screenshot("errors");
    await editor.press("Control+j", "Control+1", "Backspace");

    await editor.moveAfter(FILE, '"BLOK');
    await editor.press("Backspace", "Backspace", "Backspace", "Backspace", "Control+Space");
    await editor.see(".suggest-widget.visible .monaco-list-row.focused", "BLOCK");
    await editor.see(".suggest-widget.visible .monaco-list-row", "does not fit target SELF");
    await editor.press("Control+Space");
    await editor.see(".suggest-details", "Soaks up damage");
    await editor.screenshot("completion");
    await editor.press("Enter");
    await editor.problems(1, 0);

    await editor.moveAfter(FILE, '"id": "marsh');
    await editor.quickFix("Add upgrade (POISON 3 → 4)", "scaffold");
    await editor.see(".view-line", /Marsh\sGas\+/);
    // The new number is a tab stop, linked to the one in the description.
    await editor.page.keyboard.type("5");
    await editor.screenshot("scaffolded");
    await editor.save();

    const upgrade = `marsh_gas.png",
      "upgrade": {
        "name": "Marsh Gas+",
        "description": "The fen breathes out. Apply 5 Poison to all enemies for 2 turns.",
        "cost": 2,
        "rarity": "UNCOMMON",
        "effects": [{ "type": "POISON", "value": 5, "duration": 2 }]
      }`;
    assert.equal(editor.read(FILE), EXAMPLE.replace("BLOK", "BLOCK").replace('marsh_gas.png"', upgrade));
  }));
