// The test game's cards with pictures, and one whose texts try to be markup.

import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

import { ROOT } from "./browser";
import { picture } from "./picture";

export const CARDS = "assets/configs/cards.json";
export const HOSTILE = `</script><img src=x onerror="document.title='hit'"> & "[x](command:x)" | {data}`;

const text = readFileSync(`${ROOT}/tests/game/core/${CARDS}`, "utf8");
export const DECK = (JSON.parse(text) as { cards: { name: string; type: string; cost: number; texturePath: string; upgrade: object }[] }).cards;

export function deckFiles(isHostile: boolean): Record<string, string | Buffer> {
  const escaped = JSON.stringify(HOSTILE).slice(1, -1);
  const pictures = DECK.map((card, index) => [`assets/${card.texturePath}`, picture(index)] as const);
  return { [CARDS]: isHostile ? text.replaceAll("Fern Cloak", escaped) : text, ...Object.fromEntries(pictures) };
}

export function git(folder: string, ...parts: string[]) {
  execFileSync("git", parts, { cwd: folder, stdio: "ignore" });
}

export function commitAll(folder: string) {
  if (!existsSync(`${folder}/.git`)) {
    git(folder, "init", "--initial-branch=main");
  }
  git(folder, "config", "user.name", "test");
  git(folder, "config", "user.email", "test@example.invalid");
  git(folder, "add", "--all");
  git(folder, "commit", "--message=Change");
}
