// Times a keystroke in the catalogue's search, from the input event until the page is laid out and painted again.

import { filesWith, manyCards, withPage } from "./page";

const ROUNDS = 5;

void withPage(filesWith(manyCards(300)), async (page) => {
  console.log("| A search keystroke, 300 cards | Median | Slowest |\n|---|--:|--:|");
  for (const view of ["Cards", "Table"]) {
    await page.getByRole("radio", { name: view }).check();
    await page.getByRole("searchbox").focus();
    const times: number[] = [];
    const typed = ["d", "da", "dam", "dama", "damag", "damage", "damag", "dama", "dam", "da", "d", ""];
    for (const text of Array<string[]>(ROUNDS).fill(typed).flat()) {
      const time = page.getByRole("searchbox").evaluate(async (search: HTMLInputElement, value) => {
        // At the start of a frame, so that the wait for one is not counted.
        await new Promise((resolve) => requestAnimationFrame(resolve));
        const start = performance.now();
        search.value = value;
        search.dispatchEvent(new Event("input", { bubbles: true }));
        await new Promise((resolve) => setTimeout(resolve));
        return performance.now() - start;
      }, text);
      times.push(await time);
    }
    times.sort((one, other) => one - other);
    console.log(`| ${view} | ${[times[times.length / 2], times.at(-1)].map((time) => `${time?.toFixed(0) ?? ""} ms`).join(" | ")} |`);
  }
});
