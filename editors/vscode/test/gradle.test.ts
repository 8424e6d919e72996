import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { homedir } from "node:os";
import { test } from "node:test";

import { find } from "./browser";
import { commitAll, DECK } from "./deck";
import { ROOT, withEditor, write } from "./editor";
import { picture } from "./picture";

const CARDS = "core/assets/configs/cards.json";
/** Gradle may have to start its daemon and download the libraries. */
const FIRST_BUILD_MS = 300_000;
const LENS = ".codelens-decoration a";

/** The editor has a home and a PATH of its own, so the wrapper leads to our JDK, our Gradle and its downloads. */
function wrapper(): string {
  const { JAVA_HOME = "", GRADLE_USER_HOME = `${homedir()}/.gradle` } = process.env;
  return `#!/bin/sh\nJAVA_HOME='${JAVA_HOME}' GRADLE_USER_HOME='${GRADLE_USER_HOME}' exec '${find("gradle")}' "$@"\n`;
}

void test("the game's tests fail on a changed value, and pass once the new results are accepted", () => {
  const files = Object.fromEntries(DECK.map((card, index) => [`core/assets/${card.texturePath}`, picture(index)]));
  const prepare = (folder: string) => {
    cpSync(`${ROOT}/tests/game`, folder, { recursive: true });
    write(`${folder}/gradlew`, wrapper());
    commitAll(folder);
  };
  return withEditor({ files, prepare }, async (editor) => {
    editor.page.setDefaultTimeout(FIRST_BUILD_MS);
    await editor.open(CARDS);
    await editor.see(LENS, "Tests not run");
    await editor.command("Cards: Run the Game's Tests");
    await editor.see(LENS, "Running…");
    await editor.see(LENS, "Tests pass");

    await editor.moveAfter(CARDS, '"Moss Wall",\n      "description": "Gain 3');
    await editor.press("Backspace");
    await editor.type("4");
    await editor.moveAfter(CARDS, '"FORTIFY", "value": 3');
    await editor.press("Backspace");
    await editor.type("4");
    await editor.press("Escape");
    await editor.see(LENS, "Tests not run");
    await editor.save();
    await editor.see(LENS, /tests fail: /);
    await editor.see(".squiggly-error");
    await editor.press("Control+k", "Control+i");
    await editor.see(".monaco-hover", "EveryCardTest.everyCardPlays fails: expected 3, but got 4 (armour)");
    await editor.screenshot("tests-fail");
    await editor.press("Escape");

    await editor.quickFix("Accept the new results", "tests-accept");
    await editor.see(".quick-input-list .monaco-list-row", /battle\.hero\.armour\s+3 → 4/);
    await editor.screenshot("tests-choose");
    await editor.press("Enter");
    await editor.see(".notification-list-item", "3 → 4 (EveryCardTest.java:");
    await editor.see(LENS, "Tests pass");
    await editor.problems(0, 0);
    assert.match(editor.read("core/src/test/com/csse3200/game/combat/LongFightTest.java"), /moss_wall, 44/);
    await editor.screenshot("tests-pass");
  });
});
