// Which cards the controls select and in what order, and the same choices as part of the page's address.

/** @import { Card, Catalogue } from "./elements.js" */
import { control, form, remembered, spoken } from "./elements.js";

export const collator = new Intl.Collator("en", { numeric: true });

/** The values by which each filter finds a card. @type {Record<string, (card: Card) => (string | null)[]>} */
export const FILTERS = {
  type: (card) => [card.type],
  rarity: (card) => [card.rarity],
  target: (card) => [card.target],
  cost: (card) => [card.cost === null ? null : String(card.cost)],
  effect: (card) => card.effects.map((effect) => effect.type),
  upgrade: (card) => [card.lacksUpgrade ? "missing" : card.upgrade === null ? "unreadable" : "present"],
  mark: (card) => [card.change, ...card.findings.map((finding) => finding.severity)],
};

/**
 * What each order sorts by. Of several values, a later one decides where the earlier are equal.
 * @type {Record<string, (card: Card, catalogue: Catalogue) => (string | number | null)[]>}
 */
export const SORTS = {
  "File order": () => [0],
  Name: (card) => [card.name],
  Cost: (card) => [card.cost],
  Type: (card) => [card.type],
  Rarity: (card, { rarities }) => [rarities.indexOf(card.rarity ?? "")],
  Target: (card) => [card.target],
  "Per energy": perEnergyOrder,
};

/** Sorts by target, then by what the card gives, and then by how much. A free card gives more than any other. @param {Card} card */
function perEnergyOrder(card) {
  const chosen = control("effect").value;
  const byDamage = chosen === "" && card.damage !== null;
  const type = chosen || card.effects.find((effect) => effect.total !== null)?.type;
  const totals = card.effects.flatMap((effect) => (effect.type === type ? (effect.total ?? []) : []));
  const amount = byDamage ? card.damage : totals.reduce((sum, total) => sum + total, 0);
  if (card.cost === null || amount === null || (totals.length === 0 && !byDamage)) {
    return [null];
  }
  return [card.target, byDamage ? "" : (type ?? ""), Number(card.cost <= 0), amount / Math.max(card.cost, 1)];
}

/** Such as "Self: Block per energy". It is empty unless the order has groups. @param {Card} card @returns {string} */
export function groupOf(card) {
  if (control("sort").value !== "Per energy") {
    return "";
  }
  const [target, type] = perEnergyOrder(card);
  return typeof target === "string" ? `${spoken(target)}: ${spoken(String(type || "DAMAGE"))} per energy` : "Nothing to compare";
}

/** What each control holds when nothing is chosen. The address names only the others. @type {Record<string, string>} */
const DEFAULTS = { search: "", ...Object.fromEntries(Object.keys(FILTERS).map((name) => [name, ""])), sort: "File order", view: "cards" };

/** Each word after a space, without accents or capitals, so that " ecl" is found in Éclair. @param {string} text @returns {string} */
function spacedWords(text) {
  const words = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().match(/\p{Script=Han}|[\p{L}\p{N}]+|\+/gu) ?? [];
  return words.map((word) => ` ${word}`).join("");
}

/** @type {(drawn: HTMLElement) => string} */
export const wordsIn = remembered((drawn) => {
  const [walker, texts] = [document.createTreeWalker(drawn, NodeFilter.SHOW_TEXT), /** @type {string[]} */ ([])];
  while (walker.nextNode() !== null) {
    texts.push(walker.currentNode.textContent ?? "");
  }
  return spacedWords(texts.join(" "));
});

/**
 * Each word of the search must start a word that the card shows.
 * @param {Card[]} cards @param {(card: Card) => HTMLElement} drawn @param {string} [except] a filter to leave out @returns {Card[]}
 */
export function selected(cards, drawn, except) {
  const words = control("search").value.split(/\s+/).map(spacedWords).filter(Boolean);
  const chosen = Object.entries(FILTERS).map(([name, values]) => ({ values, wanted: name === except ? "" : control(name).value }));
  const isAllowed = (/** @type {Card} */ card) => chosen.every(({ values, wanted }) => wanted === "" || values(card).includes(wanted));
  return cards.filter((card) => isAllowed(card) && words.every((word) => wordsIn(drawn(card)).includes(word)));
}

/** @param {string | number | null} one @param {string | number | null | undefined} other @returns {number} */
function compare(one, other) {
  return typeof one === "number" && typeof other === "number" ? one - other : collator.compare(String(one), String(other));
}

/** Those without a value come last either way. @param {Card[]} cards @param {Catalogue} catalogue @returns {Card[]} */
export function sorted(cards, catalogue) {
  const [key, direction] = [SORTS[control("sort").value] ?? (() => [0]), control("reversed").checked ? -1 : 1];
  const keyed = cards.map((card, index) => ({ card, values: [...key(card, catalogue), index] }));
  const [known, unknown] = [keyed.filter(({ values }) => values[0] !== null), keyed.filter(({ values }) => values[0] === null)];
  known.sort((one, other) => direction * (one.values.map((value, place) => compare(value, other.values[place])).find(Boolean) ?? 0));
  return [...known, ...unknown].map(({ card }) => card);
}

/** Such as "Type: Attack", for each filter that is on. @returns {string[]} */
export function filtersInWords() {
  const names = ["search", ...Object.keys(FILTERS)].filter((name) => control(name).value.trim() !== "");
  return names.map((name) => `${spoken(name)}: ${name === "search" ? `“${control(name).value.trim()}”` : spoken(control(name).value)}`);
}

/** Such as "type=ATTACK&view=table". @returns {string} */
export function choices() {
  const changed = Object.keys(DEFAULTS).filter((name) => control(name).value !== DEFAULTS[name]);
  const pairs = changed.map((name) => [name, control(name).value]);
  return new URLSearchParams(control("reversed").checked ? [...pairs, ["reversed", "yes"]] : pairs).toString();
}

/** Sets every control from a text that `choices` gave. @param {string} text */
export function choose(text) {
  const given = new URLSearchParams(text);
  form.reset();
  for (const [name, value] of given) {
    const field = Object.hasOwn(DEFAULTS, name) ? form.elements.namedItem(name) : null;
    const isNew = field instanceof HTMLSelectElement && ![...field.options].some((option) => option.value === value);
    // An address may come from a page with other cards. Its filter then shows, and matches nothing.
    if (isNew && name !== "sort") {
      field.add(new Option(spoken(value), value));
      field.parentElement?.removeAttribute("hidden");
    }
    if (field !== null && !(isNew && name === "sort")) {
      control(name).value = value;
    }
  }
  control("reversed").checked = given.has("reversed");
}
