// Builds the server and packs it into a .vsix.
//
//   node editors/vscode/package.mjs                         for this machine, as cards-lsp.vsix
//   node editors/vscode/package.mjs VSCODE_TARGET SERVER    for a server that is already built

import { execFileSync, execSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, rmSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";

const extension = dirname(fileURLToPath(import.meta.url));
const root = resolve(extension, "../..");
const [target, prebuilt] = process.argv.slice(2);

/** @returns {string} the path of the program, wherever Cargo is set to put it */
function buildServer() {
  const args = ["build", "--release", "--locked", "--message-format=json-render-diagnostics"];
  const output = execFileSync("cargo", args, { cwd: root, stdio: ["ignore", "pipe", "inherit"], maxBuffer: 1 << 26 });
  const messages = output.toString().trim().split("\n");
  return messages.map((line) => JSON.parse(line).executable).findLast(Boolean);
}

const server = prebuilt ? resolve(prebuilt) : buildServer();
rmSync(join(extension, "server"), { recursive: true, force: true });
mkdirSync(join(extension, "server"));
copyFileSync(server, join(extension, "server", basename(server)));
copyFileSync(join(root, "LICENSE"), join(extension, "LICENSE"));

if (!existsSync(join(extension, "node_modules"))) {
  execSync("npm ci", { cwd: extension, stdio: "inherit" });
}
const { build } = await import("esbuild");
const { createVSIX } = await import("@vscode/vsce");

await build({
  absWorkingDir: extension,
  entryPoints: ["src/extension.ts"],
  outfile: "dist/extension.js",
  bundle: true,
  minify: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
});
await createVSIX({
  cwd: extension,
  packagePath: join(root, target ? `cards-lsp-${target}.vsix` : "cards-lsp.vsix"),
  target: target ?? `${process.platform}-${process.arch}`,
  dependencies: false,
  allowMissingRepository: true,
});
