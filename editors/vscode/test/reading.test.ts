import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { ROOT, withEditor } from "./editor";

const EXAMPLE = readFileSync(`${ROOT}/examples/cards.json`, "utf8");
const FILE = "cards.json";

void test("a hint, a hover, a description fix and the report", () =>
  withEditor({ files: { [FILE]: EXAMPLE.replace("Deal 6", "Deal 5") } }, async (editor) => {
    await editor.open(FILE);
    await editor.problems(2, 1);
    await editor.see(".view-line", /"value":\s6\s*base\s4/);

    await editor.moveAfter(FILE, '"name": "Thorn');
    await editor.press("Control+k", "Control+i");
    await editor.see(".monaco-hover table strong", "DAMAGE 6");
    await editor.screenshot("hover");
    await editor.press("Escape");

    await editor.moveAfter(FILE, "Deal 5");
    await editor.quickFix("Change the text to 6", "description-fix");
    await editor.problems(2, 0);
    await editor.save();
    assert.equal(editor.read(FILE), EXAMPLE);

    await editor.command("Cards: Show Balance Report");
    await editor.webview().getByRole("columnheader", { name: "Upgrade" }).waitFor();
    assert.ok(await editor.webview().locator("html").evaluate((page) => page.scrollWidth <= page.clientWidth), "every column is in view");
    await editor.screenshot("report");
  }));
