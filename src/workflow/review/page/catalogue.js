// Puts the page together, and draws it again whenever a control, the address or the data changes.

/** @import { Card, Catalogue, Child } from "./elements.js" */
import { cardPanel, findingList, hasCooldowns, tableRow } from "./drawing.js";
import { byId, control, counted, element, form, host, remembered, spoken, updateChildren } from "./elements.js";
import { FILTERS, SORTS, choices, choose, collator, filtersInWords, groupOf, selected, sorted, wordsIn } from "./selection.js";

/** Laying out many more cards than this would make typing in the search slow. */
const PAGE_SIZE = 60;
/** How many cards are drawn ahead in one go. A keystroke may have to wait for them. */
const READ_AHEAD_STEP = 30;
const CURVE_HEIGHT_PX = 34;
const MAX_CURVE_GAP = 6;

/** @type {Catalogue} */
let catalogue = { cards: [], pictures: {}, rarities: [], faults: [], notices: [], selection: [] };
/** How many cards may show. */
let room = PAGE_SIZE;
let isPrinting = false;
/** Whether the last change was a keystroke in the search. All those in a row are one step for Back. */
let wasTyping = false;

// These outlive a redraw, so that a keystroke costs only the cards that it brings in.
const [gallery, wholeTable, rows] = [element("div", { class: "cards" }), element("table", {}), element("tbody", {})];
const panelOf = remembered((/** @type {Card} */ card) => cardPanel(card, catalogue));
const rowOf = remembered((/** @type {Card} */ card) => tableRow(card, catalogue));
const drawn = (/** @type {Card} */ card) => (control("view").value === "table" ? rowOf(card) : panelOf(card));

/** `key` finds it again after a redraw. @param {string} key @param {() => void} act @param {Child[]} children @returns {HTMLElement} */
function button(key, act, ...children) {
  const made = element("button", { type: "button", "data-key": key }, ...children);
  made.addEventListener("click", () => {
    act();
    applyChoices(false);
  });
  return made;
}

/** @param {string} title @returns {HTMLElement} */
function columnHeading(title) {
  const [sort, reversed] = [control("sort"), control("reversed")];
  const sortBy = () => {
    reversed.checked = sort.value === title && !reversed.checked;
    sort.value = title;
  };
  const direction = sort.value === title && (reversed.checked ? "descending" : "ascending");
  const group = { Cost: "base", "Cost+": "upgrade", "Per energy": "each", "Per energy+": "each" }[title] ?? null;
  // Chromium repeats the headings on each printed page, but leaves out any that is a button.
  const content = title in SORTS && !isPrinting ? button(`sort ${title}`, sortBy, title) : title;
  return element("th", { scope: "col", class: group, "aria-sort": direction }, content);
}

/** The cards as they are drawn, with a heading before each group. @param {Card[]} cards @param {(title: string) => HTMLElement} heading */
function inGroups(cards, heading) {
  const groups = cards.map(groupOf);
  return cards.flatMap((card, index) => {
    const group = groups[index] ?? "";
    return group === "" || group === groups[index - 1] ? [drawn(card)] : [heading(group), drawn(card)];
  });
}

/** @param {Card[]} cards @returns {HTMLElement} */
function table(cards) {
  const numbers = ["Cost", "Effects", "Per energy", ...(hasCooldowns(catalogue) ? ["Cooldown"] : [])];
  const titles = ["Name", "Type", "Rarity", "Target", ...numbers, ...numbers.map((title) => `${title}+`)];
  const note =
    "A + marks the upgrade. Per energy is an effect's value over all its turns, divided by the cost. It sorts within each target: " +
    "by the chosen effect, or else by a card's total damage, or else by its first effect. A free card counts as giving the most.";
  const headings = element("thead", {}, element("tr", {}, ...titles.map(columnHeading)));
  const groupRow = (/** @type {string} */ title) => element("tr", { class: "group" }, element("td", { colspan: String(titles.length) }, title));
  return updateChildren(wholeTable, [element("caption", {}, note), headings, updateChildren(rows, inGroups(cards, groupRow))]);
}

/** Each bar filters by its cost. @returns {HTMLElement[]} */
function costCurve() {
  const costs = catalogue.cards.flatMap((card) => card.cost ?? []);
  const highest = costs.reduce((most, cost) => Math.max(most, cost), -1);
  const small = Array.from({ length: Math.min(highest + 1, MAX_CURVE_GAP) }, (_, cost) => cost);
  const counts = new Map([...new Set([...small, ...costs])].sort((one, other) => one - other).map((cost) => [cost, 0]));
  for (const card of selected(catalogue.cards, drawn, "cost")) {
    if (card.cost !== null) {
      counts.set(card.cost, (counts.get(card.cost) ?? 0) + 1);
    }
  }
  const tallest = Math.max(1, ...counts.values());
  const bars = [...counts].map(([cost, count]) => {
    const [bar, isChosen] = [element("i", {}), control("cost").value === String(cost)];
    bar.style.height = `${(count / tallest) * CURVE_HEIGHT_PX}px`;
    const whole = button(`cost ${cost}`, () => (control("cost").value = isChosen ? "" : String(cost)), String(count), bar, element("b", {}, String(cost)));
    whole.setAttribute("aria-label", `Cost ${cost}: ${counted(count, "card")}`);
    whole.setAttribute("aria-pressed", String(isChosen));
    whole.toggleAttribute("disabled", count === 0 && !isChosen);
    return whole;
  });
  return [element("span", {}, "Cost"), ...bars];
}

/** The keyboard goes on from the first of the new cards. @param {number} left @returns {HTMLElement} */
function showMoreButton(left) {
  const more = element("button", { type: "button", "data-key": "more" }, `Show more (${left} left)`);
  more.addEventListener("click", () => {
    const firstNew = room;
    room += PAGE_SIZE;
    draw();
    /** @type {HTMLElement | undefined} */ (document.querySelectorAll("article, tbody tr:not(.group)")[firstNew])?.focus();
  });
  return more;
}

/** @param {Card[]} cards the selected ones @returns {string} */
function summary(cards) {
  const [all, lacking] = [counted(catalogue.cards.length, "card"), cards.filter((card) => card.lacksUpgrade).length];
  const count = cards.length === catalogue.cards.length ? all : `${cards.length} of ${all}`;
  return [lacking > 0 ? `${count}, ${lacking} without an upgrade` : count, ...catalogue.selection, ...filtersInWords()].join(" · ");
}

function draw() {
  const focused = document.activeElement instanceof HTMLElement ? document.activeElement.dataset.key : undefined;
  const cards = sorted(selected(catalogue.cards, drawn), catalogue);
  const shown = isPrinting ? cards : cards.slice(0, room);
  const groupHeading = (/** @type {string} */ title) => element("p", { class: "group" }, title);
  const results = [control("view").value === "table" ? table(shown) : updateChildren(gallery, inGroups(shown, groupHeading))];
  if (cards.length === 0 && catalogue.cards.length > 0) {
    results.splice(0, 1, element("p", { class: "empty faint" }, "No card matches."));
  } else if (cards.length > shown.length) {
    results.push(showMoreButton(cards.length - shown.length));
  }
  updateChildren(byId("results"), results);
  byId("curve").replaceChildren(...costCurve());
  byId("count").textContent = summary(cards);
  byId("clear").toggleAttribute("disabled", choices() === "");
  if (focused !== undefined) {
    /** @type {HTMLElement | null} */ (document.querySelector(`[data-key="${focused}"]`))?.focus({ preventScroll: true });
  }
}

/** After the reader has changed a control. In VS Code the page has no address of its own. @param {boolean} isTyping */
function applyChoices(isTyping) {
  room = PAGE_SIZE;
  draw();
  if (host === undefined) {
    const address = Object.assign(new URL(location.href), { hash: choices() });
    history[isTyping && wasTyping ? "replaceState" : "pushState"](null, "", address);
  }
  wasTyping = isTyping;
}

/** A search reads what each card shows, so its first keystroke would otherwise have to draw them all. @param {number} from */
function readAhead(from) {
  const next = from + READ_AHEAD_STEP;
  for (const card of catalogue.cards.slice(from, next)) {
    wordsIn(drawn(card));
  }
  if (next < catalogue.cards.length && document.activeElement === control("search")) {
    setTimeout(readAhead, 0, next);
  }
}

function followAddress() {
  [room, wasTyping] = [PAGE_SIZE, false];
  choose(location.hash.slice(1));
  draw();
}

/** Keeps the filters as they are set. @param {Catalogue} latest */
function load(latest) {
  catalogue = latest;
  for (const [name, values] of Object.entries(FILTERS)) {
    const select = control(name);
    const chosen = select.value;
    const found = [...new Set([...latest.cards.flatMap(values), chosen])].filter((value) => value !== null).filter(Boolean);
    found.sort(name === "rarity" ? (one, other) => latest.rarities.indexOf(one) - latest.rarities.indexOf(other) : collator.compare);
    select.replaceChildren(new Option("Any", ""), ...found.map((value) => new Option(spoken(value), value)));
    select.value = chosen;
    select.parentElement?.toggleAttribute("hidden", found.length === 0);
  }
  byId("faults").replaceChildren(findingList(latest.faults) || "");
  byId("notices").replaceChildren(...latest.notices.map((notice) => element("p", {}, notice)));
}

control("sort").replaceChildren(...Object.keys(SORTS).map((title) => new Option(title)));
form.addEventListener("input", (event) => {
  const isTyping = event.target === control("search");
  if (isTyping) {
    gallery.classList.add("searched");
  }
  applyChoices(isTyping);
});
control("search").addEventListener("focus", () => {
  readAhead(0);
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
});
byId("clear").addEventListener("click", () => {
  choose("");
  control("search").focus();
  applyChoices(false);
});
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== control("search") && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    control("search").focus();
  }
});
for (const name of ["beforeprint", "afterprint"]) {
  window.addEventListener(name, () => {
    isPrinting = name === "beforeprint";
    draw();
  });
}
if (host === undefined) {
  load(JSON.parse(byId("data").textContent));
  followAddress();
  window.addEventListener("hashchange", followAddress);
} else {
  window.addEventListener("message", (event) => {
    load(event.data);
    draw();
  });
  host.postMessage({ ready: true });
}
