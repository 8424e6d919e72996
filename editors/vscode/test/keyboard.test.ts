import assert from "node:assert/strict";
import { cpSync, rmSync } from "node:fs";
import { test } from "node:test";

import { commitAll, DECK, git } from "./deck";
import { type Editor, type Options, ROOT, withEditor } from "./editor";
import { picture } from "./picture";

const CARDS = "core/assets/configs/cards.json";
const POOL = "core/assets/configs/cardAcquisitionPool.json";
const TOAST = ".notification-toast";

function game(): Options {
  const files = {
    ...Object.fromEntries(DECK.map((card, index) => [`core/assets/${card.texturePath}`, picture(index)])),
    "core/assets/test/chance/rewards.json": '{ "cardRewardId": "moss_wall" }',
    "core/src/main/Garden.java": 'class Garden { String texture = "moss_wall"; }',
  };
  const prepare = (folder: string) => {
    cpSync(`${ROOT}/tests/game`, folder, { recursive: true });
    rmSync(`${folder}/gradlew`);
    git(folder, "init", "--initial-branch=main");
    commitAll(folder);
  };
  return { files, prepare };
}

async function offeredCommands(editor: Editor, awaited: string): Promise<string> {
  await editor.press("F1");
  await editor.see(".quick-input-widget input");
  await editor.page.keyboard.type("Cards: ");
  await editor.see(".quick-input-list .monaco-list-row", awaited);
  const rows = await editor.page.locator(".quick-input-list .monaco-list-row").allInnerTexts();
  await editor.press("Escape");
  return rows.join();
}

void test("a card is typed and added, one is renamed and one is removed, each with one clear next step", () =>
  withEditor(game(), async (editor) => {
    await editor.open(POOL);
    assert.doesNotMatch(await offeredCommands(editor, "Get Started"), /New Card|Show Changes/);
    await editor.open(CARDS);
    await editor.status("Cards: checked against the game");
    assert.doesNotMatch(await offeredCommands(editor, "Show Changes"), /Run the Game|Undo the Acc|Merge Again/);

    await editor.moveAfter(CARDS, '"cards": [');
    await editor.page.keyboard.insertText(
      '\n{ "id": "peat_wall", "name": "Peat Wall", "description": "You gain 7 Block.", "cost": 1, "type": "SKILL", "rarity": "COMMON",' +
        ' "target": "SELF", "effects": [{ "type": "BLOCK", "value": 7, "duration": 0 }], "texturePath": "images/cards/peat_wall.png" },',
    );
    await editor.problems(1, 0);
    await editor.save();
    await editor.press("Control+Shift+m");
    await editor.see(".markers-panel", "is not in the game yet");
    await editor.press("Control+1");
    await editor.moveAfter(CARDS, '"id": "peat');
    await editor.firstFix("Add the card to the game", "keyboard-add");
    await editor.holds("core/assets/images/cards/peat_wall.png", /PNG/);
    await editor.holds(POOL, /peat_wall/);
    await editor.see(".markers-panel", "The picture is still a placeholder");
    await editor.screenshot("keyboard-added");
    await editor.save();

    await editor.moveAfter(CARDS, '"id": "moss');
    await editor.press("F2");
    await editor.see(".rename-box input:focus");
    await editor.page.keyboard.type("bog_wall\n");
    await editor.see(TOAST, "is left in rewards.json");
    await editor.see(".bulk-edit-panel", "Garden.java");
    await editor.screenshot("keyboard-rename");
    await editor.press("Control+Enter");
    await editor.holds(POOL, /bog_wall/);
    await editor.screenshot("keyboard-renamed");

    await editor.open(CARDS);
    await editor.moveAfter(CARDS, '"id": "fern');
    await editor.quickFix("Remove the card", "keyboard-remove");
    await editor.holds(POOL, /^(?![^]*fern_cloak)[^]*\}/);
    await editor.save();
    assert.doesNotMatch(editor.read(CARDS), /fern_cloak/);
    await editor.screenshot("keyboard-removed");
  }));

void test("the Cards tab goes once its notes are settled", () =>
  withEditor(game(), async (editor) => {
    await editor.open(CARDS);
    await editor.status("Cards: checked against the game");
    await editor.typeOver(CARDS, '"Heal 4', "5");
    await editor.typeOver(CARDS, '"Deal 6', "5");
    await editor.save();
    await editor.command("Cards: Update Changed Cards");
    const first = await editor.listed("sap_draught");
    await editor.typeOver(CARDS, '"Heal 5', "4");
    await first.waitFor({ state: "detached" });
    await editor.listed("thorn_whip");
    await editor.typeOver(CARDS, '"Thorn Whip",\n      "description": "Deal 5', "6");
    await editor.page.getByRole("tab", { name: "Cards", exact: true }).waitFor({ state: "hidden" });
  }));
