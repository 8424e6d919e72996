import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { homedir } from "node:os";
import { test } from "node:test";

import { find } from "./browser";
import { commitAll, DECK, git } from "./deck";
import { type Options, ROOT, until, withEditor, write } from "./editor";
import { picture } from "./picture";

const CARDS = "core/assets/configs/cards.json";
/** Gradle may have to start its daemon and download the libraries. */
const FIRST_BUILD_MS = 300_000;
const LENS = ".codelens-decoration a";
const STATUS = '[id="cards-lsp.cards-lsp.status"]';

/** The editor has a home and a PATH of its own, so the wrapper leads to our JDK, our Gradle and its downloads. */
function wrapper(): string {
  const { JAVA_HOME = "", GRADLE_USER_HOME = `${homedir()}/.gradle` } = process.env;
  return `#!/bin/sh\nGRADLE_OPTS=-XX:TieredStopAtLevel=1 JAVA_HOME='${JAVA_HOME}' GRADLE_USER_HOME='${GRADLE_USER_HOME}' exec '${find("gradle")}' "$@"\n`;
}

/** A set and a long text that differ in one place, a bound in a helper, and a result that can be accepted. */
const WORDS_TEST = `package com.csse3200.game.combat;

import static org.junit.jupiter.api.Assertions.*;

import com.csse3200.game.extensions.GameExtension;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(GameExtension.class)
class WordsTest {
  static final String TALE = "Deep in the marsh, where the reeds grow taller than any wolf, the hero has armour ";
  int armour = new Battle().play("moss_wall").hero.armour;

  void atMost(int limit, int found) { assertTrue(found <= limit); }

  @Test void set() { Set<Integer> found = Set.of(10, 20, armour); assertEquals(Set.of(10, 20, 4), found); }
  @Test void text() { String tale = TALE + armour; assertEquals(TALE + 4, tale); }
  @Test void bound() { atMost(4, armour); }
}
`;

function game(): Options {
  const files = Object.fromEntries(DECK.map((card, index) => [`core/assets/${card.texturePath}`, picture(index)]));
  const prepare = (folder: string) => {
    cpSync(`${ROOT}/tests/game`, folder, { recursive: true });
    write(`${folder}/gradlew`, wrapper());
    git(folder, "init", "--initial-branch=main", "--ref-format=reftable");
    commitAll(folder);
  };
  // The git on the editor's PATH may be too old for reftable.
  return { files, prepare, gitPath: find("git") };
}

void test("the game's tests fail on a changed value, and pass once the new results are accepted", () => {
  return withEditor(game(), async (editor) => {
    await editor.open(CARDS);
    await editor.see(LENS, "Tests not run");
    await editor.command("Cards: Run the Game's Tests");
    await editor.see(LENS, "Running…");
    await editor.see(LENS, "Tests pass", FIRST_BUILD_MS);

    await editor.moveAfter(CARDS, '"Moss Wall",\n      "description": "Gain 3');
    await editor.press("Backspace");
    await editor.type("4");
    await editor.moveAfter(CARDS, '"FORTIFY", "value": 3');
    await editor.press("Backspace");
    await editor.type("4");
    await editor.press("Escape");
    await editor.see(LENS, "Tests not run");
    await editor.save();
    const failures = await editor.see(LENS, /^\d tests fail$/);
    const accept = await (await editor.see(LENS, "Accept the new results")).boundingBox();
    assert.ok(accept !== null && accept.x + accept.width < 900, "Accept is in view");
    await editor.status("tests fail");
    assert.equal(await editor.page.locator(`${STATUS} .codicon-check`).count(), 0);
    await editor.see(".squiggly-error");
    await editor.press("Control+k", "Control+i");
    await editor.see(".monaco-hover", "`battle.hero.armour` is 4, and the test expects 3 (armour). `moss_wall` makes");
    await editor.screenshot("tests-fail");
    await editor.press("Escape", "Control+Shift+m");
    await editor.see(".markers-panel .monaco-list-row", "battle.hero.armour");
    await editor.screenshot("tests-problems");
    assert.equal(await editor.page.locator(".markers-panel .monaco-list-row", { hasText: /EveryCardTest\.java/ }).count(), 0);
    await editor.press("Control+1");

    await failures.click();
    const failure = await editor.listed("battle.hero.armour is 4, and the test expects 3");
    await editor.screenshot("tests-list");
    await failure.getByRole("button", { name: /^EveryCardTest\.java:/ }).click();
    await editor.see(".tab.active", "EveryCardTest.java");
    await editor.see('[id="status.editor.selection"]', "1 selected");
    await editor.screenshot("tests-opened");
    // Neither opening that file nor closing it takes the results away.
    await (await editor.see(".tab.active .codicon-close")).click();
    await editor.see(LENS, /^\d tests fail$/);
    await editor.status("tests fail");

    await editor.quickFix("Accept the new results", "tests-accept");
    await editor.see(".quick-input-list .monaco-list-row", /battle\.hero\.armour\s+3 → 4/, FIRST_BUILD_MS);
    await editor.screenshot("tests-choose");
    await editor.press("Enter");
    await editor.listed(/moss_wall: battle\.hero\.armour 3 → 4\s+EveryCardTest\.java:/);
    await editor.see(LENS, "Tests pass");
    await editor.see(`${STATUS} .codicon-check`);
    await editor.problems(0, 0);
    assert.match(editor.read("core/src/test/com/csse3200/game/combat/LongFightTest.java"), /moss_wall, 44/);
    await editor.status("tests pass");
    await editor.screenshot("tests-pass");

    await (await editor.see(LENS, "Undo the accepted results")).click();
    await editor.see(LENS, /^\d tests fail$/, FIRST_BUILD_MS);
    assert.match(editor.read("core/src/test/com/csse3200/game/combat/LongFightTest.java"), /moss_wall, 42/);
    await editor.screenshot("tests-undone");
    await (await editor.see(LENS, "Accept the new results")).click();
    await editor.see(".quick-input-list .monaco-list-row", /battle\.hero\.armour\s+3 → 4/, FIRST_BUILD_MS);
    await editor.press("Enter");
    await editor.see(LENS, "Tests pass", FIRST_BUILD_MS);

    // The lens is above the cards that differ from HEAD, and a soft reset touches only the reftable.
    const askForLenses = () => editor.press("End", "Space", "Control+z");
    git(editor.workspace, "commit", "--all", "--message=Raise the wall");
    await askForLenses();
    await editor.page.locator(LENS).filter({ visible: true }).first().waitFor({ state: "hidden" });
    git(editor.workspace, "reset", "--soft", "HEAD~");
    await askForLenses();
    await editor.see(LENS, /^Tests /);

    write(`${editor.workspace}/core/src/test/com/csse3200/game/combat/WordsTest.java`, WORDS_TEST);
    commitAll(editor.workspace);
    await editor.typeOverLinked(CARDS, '"FORTIFY", "value": 4', "5");
    await editor.save();
    await (await editor.see(LENS, /^\d tests fail$/, FIRST_BUILD_MS)).click();
    await editor.listed("found has 5 where the test expects 4");
    await editor.listed(/tale is ….* has armour 5, and the test expects ….* has armour 4/);
    await editor.listed(/found <= limit is false, and the test expects true.* WordsTest\.java:19/);
    await editor.screenshot("tests-differences");

    await (await editor.see(LENS, "Accept the new results")).click();
    await editor.see(".quick-input-list .monaco-list-row", /battle\.hero\.armour\s+4 → 5/, FIRST_BUILD_MS);
    await editor.press("Enter");
    await editor.listed(/battle\.hero\.armour 4 → 5/);
    await editor.listed(/CardUpgradeStandardTest.* Change the card so that it passes/);
    assert.equal(await editor.webview().locator("ul.open li", { hasText: "WordsTest" }).count(), 3);
    await editor.screenshot("tests-left-alone");
  });
});

void test("the README's first card takes the keyboard alone, never shows Java, and ends with Gradle green", () => {
  const settings = { "git.enabled": true, "git.enableSmartCommit": true };
  return withEditor({ ...game(), settings }, async (editor) => {
    const run = (program: string, ...parts: string[]) => execFileSync(program, parts, { cwd: editor.workspace, encoding: "utf8" });
    await editor.open(CARDS);
    await editor.see(LENS, "Tests not run");
    await editor.command("Cards: Set Up Git Hook and Merge Driver");
    await editor.holds(".git/hooks/pre-merge-commit", /--staged/);

    await editor.command("Cards: New Card");
    await editor.see(".quick-input-message", "The name of the new card");
    await editor.type("Bog Fang\n");
    await editor.see(".quick-input-message", "What does it do?");
    await editor.type("Deal 5 damage. Apply 2 Poison for 2 turns.");
    await editor.screenshot("first-card-sentence");
    await editor.press("Enter");
    await editor.see(".snippet-placeholder");
    await editor.type("2\t");
    await editor.see(".suggest-widget.visible", "UNCOMMON");
    await editor.screenshot("first-card-stops");
    await editor.choose("RARE");
    await editor.press("Escape");
    await editor.save();
    await editor.holds(CARDS, /"bog_fang"[^]*"cost": 2,[^]*"RARE"[^]*"cost": 2,\s+"rarity": "RARE"/);

    await editor.typeOverLinked(CARDS, '"POISON", "value": 2', "3");
    await editor.see(".view-line", /Deal\s5\sdamage\.\sApply\s3/);

    await editor.save();
    await editor.moveAfter(CARDS, '"id": "bog_f');
    await editor.quickFix("Accept the new results", "first-card-no-case");
    await editor.see(".quick-input-list .monaco-list-row", /case "bog_fang".*wolves\(battle, 295, 300\); poisoned/, FIRST_BUILD_MS);
    await editor.screenshot("first-card-case");
    await editor.press("Enter");
    await editor.see(LENS, "Tests pass");
    await editor.problems(0, 0);
    const link = await (await editor.listed("bog_fang: its case is now")).getByRole("button").innerText();
    const lines = editor.read("core/src/test/com/csse3200/game/combat/EveryCardTest.java").split("\n");
    assert.match(lines[Number(link.split(":")[1]) - 1] ?? "", /case "bog_fang"/);
    await editor.screenshot("first-card-green");
    // VS Code gives each file that an edit has changed a tab in the background. The author has never left the cards.
    assert.match(await editor.page.locator(".tab.active").innerText(), /^cards\.json/);
    assert.equal(await editor.page.locator(".tab.dirty").count(), 0);

    await editor.command("Git: Stage All Changes");
    await editor.commit("Staged Changes", "Add Bog Fang");
    await until("the card is committed", () => run("git", "log", "--format=%s").startsWith("Add Bog Fang"));
    assert.equal(run("git", "status", "--porcelain"), "");
    assert.match(run("sh", "gradlew", ":core:test", "--rerun"), /BUILD SUCCESSFUL/);

    run("git", "rm", "--cached", CARDS);
    await editor.commit("Staged Changes", "Lose the cards");
    await editor.see(".monaco-dialog-box", `This commit deletes ${CARDS}`);
    await editor.screenshot("deleted-cards");
  });
});
