import assert from "node:assert/strict";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { test } from "node:test";

import { bundledProgram, lastingCopy } from "../src/bundled";
import { CARDS, commitAll, deckFiles, git } from "./deck";
import { until, withEditor, write } from "./editor";

void test("each of the six machines gets its own program, and another is told that none fits", async (context) => {
  const extension = fs.mkdtempSync(path.join(tmpdir(), "cards-lsp-"));
  context.after(() => fs.promises.rm(extension, { recursive: true }));
  for (const [system, name] of [["linux", "cards-lsp"], ["darwin", "cards-lsp"], ["win32", "cards-lsp.exe"]] as const) {
    for (const processor of ["x64", "arm64"]) {
      assert.throws(() => bundledProgram(extension, system, processor), new RegExp(`no program for ${system}-${processor}`));
      write(`${extension}/server/${system}-${processor}/${name}`, system + processor);
      const copy = await lastingCopy(bundledProgram(extension, system, processor), `${extension}/bin`);
      assert.deepEqual([copy, fs.readFileSync(copy, "utf8")], [path.join(extension, "bin", name), system + processor]);
    }
  }
  assert.deepEqual(fs.readdirSync(`${extension}/bin`), ["cards-lsp", "cards-lsp.exe"]);
  assert.throws(() => bundledProgram(extension, "linux", "arm"), /no program for linux-arm, only for darwin-arm64, darwin-x64/);
});

void test("the notices have the licences of crates, of the code inside them and of the bundle", () => {
  const notices = fs.readFileSync("THIRD-PARTY-NOTICES.txt", "utf8");
  for (const name of ["tower-lsp", "tree-sitter-java", "winsafe", "rustix", "vscode-languageclient"]) {
    assert.match(notices, new RegExp(`^${name} \\d`, "m"));
  }
  assert.match(notices, /Unicode, Inc/);
  assert.doesNotMatch(notices, /^(proptest|insta|eslint) \d|<year>/m);
});

void test("terminals have the program, and one command sets up git beside another hook", () => {
  const [hook, theirs] = [".git/hooks/pre-commit", "#!/bin/sh\ntrue\n"];
  const prepare = (folder: string) => {
    commitAll(folder);
    write(path.join(folder, hook), theirs);
  };
  return withEditor({ files: deckFiles(false), prepare }, async (editor) => {
    await editor.open(CARDS);
    await editor.status("Cards: built-in");
    await editor.command("Cards: Set Up Git Hook and Merge Driver");
    await editor.see(".notification-list-item", /Left .*pre-commit alone/);
    await editor.screenshot("other-hook");
    await editor.page.getByRole("button", { name: "Copy the Line" }).click();
    await until("the line is copied", async () => (await editor.clipboard()).endsWith("check --staged --quiet --if-present || exit"));
    assert.equal(editor.read(hook), theirs);

    fs.rmSync(path.join(editor.workspace, hook));
    await editor.command("View: Close All Editors");
    await editor.command("Cards: Set Up Git Hook and Merge Driver");
    await editor.see(".notification-list-item", "The pre-commit hook checks the cards");
    assert.match(editor.read(".git/config"), /program = .*globalStorage/);
    git(editor.workspace, "commit", "--allow-empty", "--message=Sound");
    write(path.join(editor.workspace, CARDS), "{");
    assert.throws(git.bind(null, editor.workspace, "commit", "--all", "--message=Broken"));

    await editor.command("Terminal: Create New Terminal");
    await editor.see(".terminal.xterm.focus");
    await editor.type("cards-lsp --version > version\n");
    await editor.holds("version", /^cards-lsp \d/);
  });
});
