import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { test } from "node:test";

import { commitAll, DECK } from "./deck";
import { ROOT, until, withEditor } from "./editor";
import { picture } from "./picture";

const CARDS = "core/assets/configs/cards.json";
const TESTS = "core/src/test/com/csse3200/game/cards";
/** The text then stays behind, as it does in Helix and IntelliJ. */
const UNLINKED = { "[cards-json]": { "editor.linkedEditing": false } };

void test("a balance pass is one command and one undo, and a card is duplicated, with the keyboard alone", () => {
  const files = {
    ...Object.fromEntries(DECK.map((card, index) => [`core/assets/${card.texturePath}`, picture(index)])),
    "core/src/main/com/csse3200/game/cards/CardCooldown.java": "class CardCooldown { int LOW_VALUE_MAX = 4, MID_VALUE_MAX = 8; }",
  };
  const prepare = (folder: string) => {
    cpSync(`${ROOT}/tests/game/core`, `${folder}/core`, { recursive: true });
    commitAll(folder);
  };
  return withEditor({ files, prepare, settings: UNLINKED }, async (editor) => {
    await editor.open(CARDS);
    await editor.status("Cards: checked against the game");
    // Each keeps the length of its line, so the places in the saved file hold.
    await editor.typeOver(CARDS, "Heal 4", "8");
    await editor.problems(0, 1);
    await editor.firstFix("Update the effect, upgrade and tests (HEAL 4 → 8", "text-first");
    await editor.holds(`${TESTS}/ThicketCardsTest.java`, /assertEquals\(8, healing/);
    await editor.problems(0, 0);
    await editor.save();

    await editor.typeOver(CARDS, '"POISON", "value": 4', "7");
    await editor.typeOver(CARDS, '"BLOCK", "value": 5', "8");
    await editor.typeOver(CARDS, '"DAMAGE", "value": 6', "9");
    await editor.save();
    const typed = editor.read(CARDS);
    await editor.command("Cards: Update Changed Cards");
    await editor.listed("thorn_whip: updated the text, upgrade and tests (upgrade's DAMAGE 9 → 14)");
    assert.equal(await editor.webview().getByRole("listitem").count(), 3);
    assert.equal(await editor.page.locator(".notification-list-item").count(), 0);
    await editor.problems(0, 0);
    await editor.holds(CARDS, /Deal 9 damage[^]*Gain 8 Block[^]*Apply 7 Poison/);
    await editor.screenshot("balance-pass");
    await editor.press("Control+z");
    await editor.see(".tab.dirty", "cards.json");
    await editor.press("Control+s");
    await editor.holds(`${TESTS}/MarshCardsTest.java`, /WHIP_DAMAGE = 6/);
    assert.equal(editor.read(CARDS), typed);
    await editor.command("Cards: Update Changed Cards");
    await editor.holds(`${TESTS}/MarshCardsTest.java`, /WHIP_DAMAGE = 9/);
    await editor.holds(CARDS, /Apply 7 Poison/);

    await editor.moveAfter(CARDS, '"DAMAGE", "value": 9');
    await editor.press("Control+k", "Control+i");
    await editor.see(".monaco-hover", /In the tests: [^]*target SINGLE_ENEMY[^]*Per energy/);
    await editor.screenshot("number-hover");
    await editor.press("Escape");

    await editor.command("Cards: Duplicate Card");
    await editor.see(".quick-input-message", "The name of the copy");
    await editor.type("Ivy Lash\n");
    await editor.holds("core/assets/images/cards/ivy_lash.png", /PNG/);
    await editor.see('[id="status.editor.selection"]', "1 selected");
    await editor.type("5");
    await editor.press("Escape");
    // The error is that the copy has no case yet.
    await editor.problems(1, 1);
    await editor.firstFix("Update the text", "duplicate");
    await editor.problems(1, 0);
    await editor.save();
    assert.match(editor.read(CARDS), /"id": "ivy_lash",\s+"name": "Ivy Lash",\s+"description": "Deal 5 damage\."[^]*"Ivy Lash\+"/);
    assert.match(editor.read(`${TESTS}/RosterTest.java`), /"ivy_lash"\);[^]*assertEquals\(10, all/);

    await editor.moveAfter(CARDS, '"id": "moss');
    await editor.openFixes("Remove the card");
    await editor.screenshot("remove");
    await editor.press("Escape");
    await editor.typeOver(CARDS, '"id": "fern_cloak', "n");
    await editor.see(".squiggly-error");
    await editor.firstFix("Finish renaming `fern_cloak` to `fern_cloan`", "finish-rename");
    // The test game has strings that only look like this id, so the editor asks first.
    await (await editor.see(".bulk-edit-panel .monaco-button", "Apply")).click();
    await editor.holds("core/assets/images/cards/fern_cloan.png", /PNG/);
    await editor.problems(1, 0);
  });
});

void test("a change of mind leaves an empty diff, also after a restart and an undo", () => {
  const files = Object.fromEntries(DECK.map((card, index) => [`core/assets/${card.texturePath}`, picture(index)]));
  const prepare = (folder: string) => {
    cpSync(`${ROOT}/tests/game/core`, `${folder}/core`, { recursive: true });
    commitAll(folder);
  };
  return withEditor({ files, prepare, settings: { ...UNLINKED, "git.enabled": true } }, async (editor) => {
    const status = () => execFileSync("git", ["status", "--porcelain"], { cwd: editor.workspace, encoding: "utf8" });
    await editor.open(CARDS);
    await editor.status("Cards: checked against the game");
    await editor.typeOver(CARDS, '"DAMAGE", "value": 6', "70");
    await editor.problems(2, 1);
    await editor.firstFix("Update the text, upgrade and tests (upgrade's DAMAGE 9 → 105)", "mistyped");
    await editor.holds(`${TESTS}/MarshCardsTest.java`, /WHIP_DAMAGE = 70/);
    await editor.holds(CARDS, /Deal 105 damage/);

    await editor.command("Cards: Restart Server");
    await editor.logs(/process\sexited/);
    await editor.status("Cards: checked against the game");
    await editor.moveAfter(CARDS, '"DAMAGE", "value": 70');
    await editor.press("Backspace");
    await editor.problems(1, 1);
    await editor.firstFix("Update the text, upgrade and tests (upgrade's DAMAGE 105 → 9)", "corrected");
    await editor.holds(CARDS, /Deal 7 damage[^]*Deal 9 damage/);
    await editor.problems(0, 0);

    await editor.typeOver(CARDS, "Deal 7", "6");
    await editor.problems(0, 1);
    await editor.firstFix("Update the effect and tests (DAMAGE 7 → 6)", "text-back");
    await until("the diff is empty", () => status() === "");

    // After an undo the text and the effect disagree, and the cursor says which is right.
    await editor.typeOver(CARDS, '"FORTIFY", "value": 3', "4");
    await editor.problems(0, 1);
    await editor.firstFix("Update the text", "unpinned");
    await editor.problems(0, 0);
    await editor.press("Control+z");
    await editor.problems(0, 1);
    await editor.save();
    await editor.moveAfter(CARDS, 'Moss Wall",\n      "description": "Gain 3');
    await editor.firstFix("Change FORTIFY's value to 3", "cursor-decides");
    await editor.problems(0, 0);
    await editor.save();
    assert.equal(status(), "");
    await editor.press("Control+Shift+g");
    await editor.see(".scm-view .scm-editor");
    await editor.page.locator(".scm-view .resource").first().waitFor({ state: "detached" });
    await editor.screenshot("empty-diff");
  });
});
