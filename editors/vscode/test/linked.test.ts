import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { test } from "node:test";

import { commitAll, DECK } from "./deck";
import { type Editor, ROOT, withEditor } from "./editor";
import { picture } from "./picture";

const CARDS = "core/assets/configs/cards.json";

function inTheGame(steps: (editor: Editor) => Promise<void>): Promise<void> {
  const files = Object.fromEntries(DECK.map((card, index) => [`core/assets/${card.texturePath}`, picture(index)]));
  const prepare = (folder: string) => {
    cpSync(`${ROOT}/tests/game/core`, `${folder}/core`, { recursive: true });
    commitAll(folder);
  };
  return withEditor({ files, prepare }, async (editor) => {
    await editor.open(CARDS);
    await editor.status("Cards: checked against the game");
    await steps(editor);
  });
}

void test("a description follows a value that is typed slowly or quickly, deleted, or undone", () =>
  inTheGame(async (editor) => {
    const committed = editor.read(CARDS);
    const whipHas = async (value: string) => {
      await editor.see(".view-line", new RegExp(`"Deal\\s${value}\\sdamage\\."`));
      await editor.see(".view-line", new RegExp(`"DAMAGE",\\s"value":\\s${value},`));
      await editor.save();
      assert.equal(editor.read(CARDS), committed.replace("Deal 6", `Deal ${value}`).replace('"value": 6', `"value": ${value}`));
    };
    await editor.typeOverLinked(CARDS, '"DAMAGE", "value": 6', "12");
    await editor.screenshot("linked");
    await whipHas("12");
    await editor.press("Control+z");
    await whipHas("6");

    // The pause lets the editor ask again, while both numbers are empty.
    await editor.moveAfter(CARDS, '"DAMAGE", "value": 6');
    await editor.linked();
    await editor.press("Backspace");
    await whipHas("");
    await editor.page.waitForTimeout(1500);
    await editor.type("4");
    await editor.page.waitForTimeout(1500);
    await editor.type("5");
    await whipHas("45");

    await editor.press("Backspace", "Backspace");
    await editor.page.keyboard.type("700");
    await editor.press("Backspace");
    await whipHas("70");
    await editor.firstFix("Update the upgrade and tests (DAMAGE 9 → 105)", "linked-update");
    await editor.holds(CARDS, /Deal 70 damage[^]*Deal 105 damage/);
    await editor.problems(0, 0);

    // A word that is typed over the text's number must not empty the value.
    await editor.moveAfter(CARDS, "Gain 5");
    await editor.press("Backspace");
    await editor.type("five");
    await editor.save();
    assert.match(editor.read(CARDS), /Gain five Block[^]*?"BLOCK", "value": 5,/);
  }));

void test("a duration, an upgrade's value and the scaffold's tab stops are linked too, and a deleted effect leaves no gap", () =>
  inTheGame(async (editor) => {
    await editor.moveAfter(CARDS, '"value": 4, "duration": 3');
    await editor.linked();
    await editor.press("Backspace");
    await editor.type("1");
    await editor.firstFix("Update the text, upgrade and tests", "linked-duration");
    await editor.holds(CARDS, /Apply 4 Poison for 1 turn\.[^]*Apply 6 Poison for 1 turn\./);

    await editor.moveAfter(CARDS, '"FORTIFY", "value": 5');
    await editor.linked();
    await editor.type("0");
    await editor.see(".view-line", /Gain\s50\sArmour/);
    await editor.save();
    assert.match(editor.read(CARDS), /Gain 3 Armour[^]*Gain 50 Armour/);

    await editor.moveAfter(CARDS, '"STRENGTH", "value": 2');
    await editor.linked();
    await editor.press("Control+Shift+k");
    await editor.firstFix("Update the text, upgrade", "linked-deleted");
    await editor.holds(CARDS, /Oak Stance",\s+"description": "Gain 2 Block\."[^]*"Gain 4 Block\."/);

    await editor.moveAfter(CARDS, 'fern_cloak.png"');
    await editor.press(...Array<string>(7).fill("Shift+ArrowDown"), "Backspace");
    await editor.quickFix("Add upgrade (BLOCK 2 → 3)");
    await editor.see(".snippet-placeholder");
    await editor.page.waitForTimeout(1500);
    await editor.type("1");
    await editor.page.waitForTimeout(1500);
    await editor.page.keyboard.type("23");
    await editor.press("Backspace");
    await editor.screenshot("linked-scaffold");
    await editor.press("Tab");
    await editor.save();
    assert.match(editor.read(CARDS), /"Fern Cloak\+",\s+"description": "Gain 12 Block\.",[^]*"value": 12,/);
  }));
