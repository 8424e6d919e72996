import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { ROOT, until, withEditor } from "./editor";
import { picture } from "./picture";

const CARDS = "assets/configs/cards.json";
const TEST = "src/test/com/csse3200/game/cards/CardUpgradeStandardTest.java";
const EFFECTS = "src/main/com/csse3200/game/cards/EffectType.java";
const EXAMPLE = readFileSync(`${ROOT}/examples/cards.json`, "utf8").replace(/2, \/\/ upgrade.*/, "1,");

const effects = (more: string) => `enum EffectType { DAMAGE(false), POISON(true), VULNERABLE(true), BLOCK(false)${more} }`;
const pending = (ids: string) => `class CardUpgradeStandardTest {\n  Set<String> PENDING_UPGRADES = Set.of(${ids});\n}\n`;

void test("in a checkout: watched Java, artwork in a hover, and one scaffold that changes two files", () => {
  const art = picture();
  const files = {
    [CARDS]: EXAMPLE.replace('"BLOCK"', '"BLOK"'),
    [TEST]: pending('"marsh_gas"'),
    [EFFECTS]: effects(""),
    ...Object.fromEntries(["thorn_whip", "marsh_gas", "reed_shield"].map((id) => [`assets/images/cards/${id}.png`, art])),
  };
  return withEditor({ files }, async (editor) => {
    // The Java file has unsaved changes before the server even starts.
    await editor.open(TEST);
    await editor.page.keyboard.type("import java.util.Set;\n\n");
    await editor.open(CARDS);
    await editor.problems(2, 0);
    await editor.status("Cards: checked against the game");
    await editor.writeOutside(EFFECTS, effects(", BLOK(false)"));
    // The effect is known now. The card and its upgrade still speak of Block, which they no longer give.
    await editor.problems(0, 2);

    await editor.moveAfter(CARDS, '"name": "Thorn');
    await editor.press("Control+k", "Control+i");
    const image = await editor.see(".monaco-hover img");
    await until("the artwork loads", () => image.evaluate((element: HTMLImageElement) => element.naturalWidth === 1024));
    await editor.screenshot("artwork");
    await editor.press("Escape");

    await editor.moveAfter(CARDS, '"id": "marsh');
    await editor.quickFix("Add upgrade (POISON 3 → 4)");
    await editor.holds(TEST, /Set\.of\(\)/);
    // The edit came by `workspace/applyEdit`, and its number is still a tab stop that is linked to the description.
    await editor.see('[id="status.editor.selection"]', "2 selections");
    await editor.page.keyboard.type("5");
    await editor.save();
    assert.match(editor.read(CARDS), /\n {8}"description": "The fen breathes out\. Apply 5 Poison/);
    assert.equal(editor.read(TEST), `import java.util.Set;\n\n${pending("")}`);
    await editor.problems(0, 2);

    await editor.moveAfter(CARDS, '"POIS');
    await editor.press("F12");
    await editor.see(".tab.active", "EffectType.java");
  });
});

void test("fixes to other files are saved, and a new waiver opens at its reason", () => {
  const pool = "assets/configs/cardAcquisitionPool.json";
  const art = picture();
  const files = {
    [CARDS]: EXAMPLE.replace("BLOK", "BLOCK").replace('"thorn_whip"', '"ThornWhip"'),
    [TEST]: pending('"marsh_gas", "reed_shield"'),
    [pool]: '{ "eligibleCardIds": ["ThornWhip"] }\n',
    ...Object.fromEntries(["thorn_whip", "marsh_gas", "reed_shield"].map((id) => [`assets/images/cards/${id}.png`, art])),
  };
  return withEditor({ files }, async (editor) => {
    await editor.open(CARDS);
    await editor.problems(1, 3);
    await editor.moveAfter(CARDS, '"id": "reed');
    await editor.fixAll();
    await editor.holds(TEST, /Set\.of\("marsh_gas"\);/);
    await editor.problems(0, 3);
    for (const [id, warnings] of [["marsh_gas", 2], ["reed_shield", 1]] as const) {
      await editor.moveAfter(CARDS, `"id": "${id}`);
      await editor.quickFix("Add the card to the pool");
      await editor.holds(pool, new RegExp(id));
      await editor.problems(0, warnings);
    }
    assert.equal(editor.read(pool), '{ "eligibleCardIds": ["ThornWhip", "marsh_gas", "reed_shield"] }\n');

    await editor.moveAfter(CARDS, 'marsh_gas.png"');
    await editor.type(',\n"upg');
    await editor.suggests("upgrade");
    await editor.press("Enter");
    await editor.holds(TEST, /Set\.of\(\);/);
    await editor.press("Escape");
    await editor.save();

    await editor.moveAfter(CARDS, '"id": "Thorn');
    await editor.quickFix("Waive `id-style`");
    await editor.see(".tab.active", "cards-lsp.json");
    await editor.see('[id="status.editor.selection"]', "selected");
    await editor.type("Saved games use it.");
    await editor.screenshot("waiver");
    await editor.save();
    assert.deepEqual(JSON.parse(editor.read("cards-lsp.json")), {
      waivers: [{ card: "ThornWhip", rule: "id-style", reason: "Saved games use it." }],
    });
    await editor.problems(0, 0);
  });
});

void test("a pinned value: the error names the test, one fix updates it, and the pool knows the cards", () => {
  const [pool, pinning] = ["assets/configs/cardAcquisitionPool.json", "src/test/com/csse3200/game/cards/MarshTest.java"];
  const java = (cost: number) => `class MarshTest {
  @Test
  void costs() {
    var library = new CardLibrary(CardConfigLoader.loadCards());
    assertEquals(${String(cost)}, library.getCard("marsh_gas").orElseThrow().cost);
  }
}
`;
  const art = picture();
  const files = {
    [CARDS]: EXAMPLE.replace("BLOK", "BLOCK"),
    [TEST]: pending('"marsh_gas"'),
    [pinning]: java(2),
    [pool]: '{ "eligibleCardIds": ["thorn_whip", "marsh_gas"] }\n',
    ...Object.fromEntries(["thorn_whip", "marsh_gas", "reed_shield"].map((id) => [`assets/images/cards/${id}.png`, art])),
  };
  return withEditor({ files, settings: { "cards-lsp.server.logLevel": "debug" } }, async (editor) => {
    await editor.open(pool);
    // Nothing on the screen shows that VS Code has taken on the server for the pool. Its first request does.
    await editor.logs(/codeAction took/);
    await editor.moveAfter(pool, '"marsh_gas"');
    await editor.type(', "re');
    await editor.suggests("reed_shield");
    await editor.press("Enter");
    await editor.save();
    assert.equal(editor.read(pool), '{ "eligibleCardIds": ["thorn_whip", "marsh_gas", "reed_shield"] }\n');
    await editor.moveAfter(pool, '"marsh');
    await editor.press("F12");
    await editor.see(".tab.active", "cards.json");
    await editor.problems(0, 0);

    await editor.moveAfter(CARDS, 'turns.",\n      "cost": 2');
    // In one keystroke, since a missing value is one error too.
    await editor.press("Shift+ArrowLeft");
    await editor.type("3");
    await editor.problems(1, 0);
    await editor.press("Escape", "Control+k", "Control+i");
    await editor.see(".monaco-hover", "MarshTest expects the cost to be 2, not 3");
    await editor.screenshot("pinned");
    await editor.press("Escape");
    await editor.quickFix("Update the test to expect 3");
    await editor.holds(pinning, /assertEquals\(3/);
    assert.equal(editor.read(pinning), java(3));
    await editor.problems(0, 0);
  });
});

void test("a card is rebalanced and renamed, each in one step that one undo takes back", () => {
  const [pool, pinning] = ["assets/configs/cardAcquisitionPool.json", "src/test/com/csse3200/game/cards/WhipTest.java"];
  const java = `class WhipTest {
  @Test
  void hurts() {
    var library = new CardLibrary(CardConfigLoader.loadCards());
    assertEquals(4, library.getCard("thorn_whip").orElseThrow().effects[0].value);
  }
}
`;
  const art = picture();
  const files = {
    [CARDS]: EXAMPLE.replace("BLOK", "BLOCK"),
    [pinning]: java,
    [pool]: '{ "eligibleCardIds": ["thorn_whip", "marsh_gas", "reed_shield"] }\n',
    ...Object.fromEntries(["thorn_whip", "marsh_gas", "reed_shield"].map((id) => [`assets/images/cards/${id}.png`, art])),
  };
  return withEditor({ files }, async (editor) => {
    await editor.open(CARDS);
    await editor.moveAfter(CARDS, '"value": 4');
    await editor.linked();
    await editor.press("Backspace");
    await editor.type("9");
    await editor.problems(2, 0);
    await editor.save();
    const typed = editor.read(CARDS);
    await editor.firstFix("Update the upgrade and tests (DAMAGE 6 → 14)", "rebalance");
    await editor.holds(pinning, /assertEquals\(9/);
    await editor.holds(CARDS, /Deal 9 damage[^]*Deal 14 damage/);
    await editor.problems(0, 0);

    await editor.moveAfter(CARDS, '"id": "thorn');
    await editor.press("F2");
    await editor.see(".rename-box input:focus");
    await editor.page.keyboard.type("briar");
    await editor.screenshot("rename");
    await editor.press("Enter");
    await editor.holds(pool, /"briar"/);
    await editor.holds(pinning, /"briar"/);
    await editor.holds("assets/images/cards/briar.png", /PNG/);
    await editor.problems(0, 0);
    await editor.screenshot("renamed");

    await editor.press("Control+z");
    await editor.holds("assets/images/cards/thorn_whip.png", /PNG/);
    await editor.see(".view-line", '"thorn_whip"');
    await editor.see(".tab.dirty", "WhipTest.java");
    await editor.press("Control+z");
    await editor.problems(2, 0);
    // Saving just the cards saves the other files that the undo has changed.
    await editor.press("Control+s");
    await editor.page.locator(".tab.dirty").first().waitFor({ state: "detached" });
    assert.deepEqual([CARDS, pinning, pool].map((name) => editor.read(name)), [typed, java, files[pool]]);
  });
});
