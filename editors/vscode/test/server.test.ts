import { test } from "node:test";

import { withEditor } from "./editor";

const SETTINGS = ".vscode/settings.json";
const FILES = { "cards.json": "{}", [SETTINGS]: '{ "cards-lsp.server.path": "tools/nothing" }' };

void test("a server that cannot start is reported, and starts once the setting is mended", () =>
  withEditor({ files: FILES }, async (editor) => {
    await editor.open("cards.json");
    await editor.see(".notification-list-item", /could not start from .*nothing: there is no such program/);
    await editor.screenshot("cannot-start");

    editor.write(SETTINGS, "{}");
    await editor.problems(1, 0);
    await editor.command("Cards: Restart Server");
    await editor.command("Cards: Show Log");
    await editor.page.locator(".panel .view-line", { hasText: /Starting\scards-lsp/ }).nth(1).waitFor();
    await editor.problems(1, 0);
  }));
