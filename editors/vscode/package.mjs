// Builds the server and packs it into a .vsix.
//
//   node editors/vscode/package.mjs                         for this machine, as cards-lsp.vsix
//   node editors/vscode/package.mjs VSCODE_TARGET SERVER    for a server that is already built

import { execFileSync, execSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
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

// VS Code shows only pictures that have a web address, so a build outside GitHub leaves them out.
const { GITHUB_SERVER_URL: host, GITHUB_REPOSITORY: repository, GITHUB_SHA: commit } = process.env;
const page = readFileSync(join(extension, "README.md"), "utf8");
writeFileSync(join(extension, "dist/README.md"), repository ? page : page.replace(/^!\[.*\n\n/gm, ""));

await createVSIX({
  cwd: extension,
  packagePath: join(root, target ? `cards-lsp-${target}.vsix` : "cards-lsp.vsix"),
  target: target ?? `${process.platform}-${process.arch}`,
  readmePath: "dist/README.md",
  baseImagesUrl: repository && `${host}/${repository}/raw/${commit}/editors/vscode`,
  dependencies: false,
  allowMissingRepository: true,
});
