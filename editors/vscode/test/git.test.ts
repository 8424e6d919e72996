import assert from "node:assert/strict";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { test } from "node:test";

import { CARDS, commitAll, deckFiles, git } from "./deck";
import { until, withEditor, write } from "./editor";

const POOL = "assets/configs/cardAcquisitionPool.json";

function edit(folder: string, name: string, old: string, text: string) {
  write(`${folder}/${name}`, readFileSync(`${folder}/${name}`, "utf8").replace(old, text));
}

void test("Source Control refuses an error and names its card, and Show Changes has the branch's commits", () => {
  const ownGit = resolve("dist/own-git");
  const prepare = (folder: string) => {
    write(ownGit, `#!/bin/sh\n[ -z "$CARDS_LSP_GIT" ] || touch '${folder}/../git-was-used'\nexec git "$@"\n`);
    chmodSync(ownGit, 0o755);
    commitAll(folder);
    git(folder, "checkout", "-b", "topic");
    edit(folder, CARDS, '"rarity": "COMMON"', '"rarity": "RARE"');
    edit(folder, CARDS, '"rarity": "COMMON"', '"rarity": "RARE"');
    commitAll(folder);
  };
  const settings = { "git.enabled": true, "git.enableSmartCommit": true };
  return withEditor({ files: deckFiles(false), prepare, settings, gitPath: ownGit }, async (editor) => {
    await editor.open(CARDS);
    await editor.status("Cards: built-in");
    await editor.command("Cards: Set Up Git Hook and Merge Driver");
    await editor.holds(".git/hooks/pre-merge-commit", /--staged/);
    assert.ok(existsSync(`${editor.workspace}/../git-was-used`), "the server runs the git of `git.path`");
    await editor.typeOver(CARDS, '"cost": 1', "-1");
    await editor.save();
    await editor.commit("cards.json", "Cheaper");
    const dialog = await editor.see(".monaco-dialog-box", /Git: Card `thorn_whip`: .*cost/);
    await editor.screenshot("refused-commit");
    await dialog.getByRole("button", { name: "Cancel" }).click();

    await editor.command("Cards: Show Changes");
    await editor.webview().getByText(/Since main/).waitFor();
    await editor.webview().getByRole("cell", { name: "cost 1 → -1; rarity COMMON → RARE" }).waitFor();
    await editor.screenshot("branch-changes");
    await editor.webview().getByRole("button", { name: "Compare With" }).click();
    await editor.see(".quick-input-list .monaco-list-row.focused", "HEAD");
    await editor.press("Enter");
    await editor.webview().getByRole("cell", { name: "cost 1 → -1", exact: true }).waitFor();

    // After each command the webview would take the focus back, late enough to close the next palette.
    await (await editor.see(".scm-editor")).click();
    // The picture is in plain sight, but not in the commit.
    git(editor.workspace, "rm", "--cached", "assets/images/cards/thorn_whip.png");
    await editor.commit("Staged Changes", " whip");
    await editor.see(".monaco-dialog-box", "Git: Stage assets/images/cards/thorn_whip.png with `git add`");
    await editor.screenshot("unstaged-picture");
  });
});

void test("the code lens merges two branches' cards and pool, and can start again after Accept Both Changes", () => {
  const prepare = (folder: string) => {
    const add = (id: string, cost: number) => {
      edit(folder, CARDS, "\n  ]", `,\n    {\n      "id": "${id}",\n      "name": "${id}",\n      "cost": ${String(cost)}\n    }\n  ]`);
      edit(folder, POOL, "\n  ]", `,\n    "${id}"\n  ]`);
      commitAll(folder);
    };
    commitAll(folder);
    git(folder, "checkout", "-b", "theirs");
    add("sedge", 1);
    git(folder, "checkout", "main");
    add("rush", 2);
    assert.throws(git.bind(null, folder, "merge", "theirs"));
  };
  const files = { ...deckFiles(false), [POOL]: '{\n  "eligibleCardIds": [\n    "thorn_whip"\n  ]\n}\n' };
  const merged = /"name": "rush",\s+"cost": 2\s+\},\s+\{\s+"id": "sedge",\s+"name": "sedge",\s+"cost": 1\s+\}\s+\]/;
  return withEditor({ files, prepare }, async (editor) => {
    const lens = (title: string) => editor.see(".codelens-decoration a", title);
    await editor.open(CARDS);
    await editor.moveAfter(CARDS, "<<<<");
    await lens("Accept Both Changes");
    const merge = await lens("Merge by card");
    await editor.screenshot("merge");
    await merge.click();
    await editor.holds(POOL, /"thorn_whip",\s+"rush",\s+"sedge"\s+\]/);
    await editor.holds(CARDS, merged);

    await editor.press("Control+z");
    await (await lens("Accept Both Changes")).click();
    await until("the markers are gone", async () => (await editor.page.locator(".view-line", { hasText: "<<<<" }).count()) === 0);
    await editor.save();
    assert.doesNotMatch(editor.read(CARDS), merged);
    await editor.moveAfter(CARDS, '"rush"');
    await (await lens("Start the merge again")).click();
    const question = await editor.see(".notification-list-item", "will be replaced");
    await editor.screenshot("merge-again");
    await question.getByRole("button", { name: "Discard my edits and merge" }).click();
    await editor.holds(CARDS, merged);
  });
});
