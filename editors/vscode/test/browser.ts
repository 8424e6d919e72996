import * as fs from "node:fs";
import * as path from "node:path";
import { type Browser, chromium } from "playwright-core";

export const ROOT = path.resolve("../..");

export function find(program: string): string {
  const found = (process.env.PATH ?? "").split(path.delimiter).map((folder) => path.join(folder, program));
  const first = found.find((file) => fs.existsSync(file));
  if (first === undefined) {
    throw new Error(`${program} is not on PATH; \`.ci/run vscode\` installs it`);
  }
  return fs.realpathSync(first);
}

/** Chromium, with no network but this machine's own. */
export function launchBrowser(): Promise<Browser> {
  return chromium.launch({
    executablePath: find("chromium-headless-shell"),
    args: ["--disable-gpu", "--disable-background-networking", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
}
