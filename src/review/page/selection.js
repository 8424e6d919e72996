// Which cards the controls select and in what order, and the same choices as part of the page's address.

/** @import { Card, Catalogue } from "./elements.js" */
import { NO_UPGRADE, control, form, oncePerCard, spoken } from "./elements.js";

export const collator = new Intl.Collator("en", { numeric: true });

/** The values by which each filter finds a card. @type {Record<string, (card: Card) => (string | null)[]>} */
export const FILTERS = {
  type: (card) => [card.type],
  rarity: (card) => [card.rarity],
  target: (card) => [card.target],
  cost: (card) => [card.cost === null ? null : String(card.cost)],
  effect: (card) => card.effects.map((effect) => effect.type),
  upgrade: (card) => [card.upgrade === null ? "missing" : "present"],
  mark: (card) => [card.change, ...card.findings.map((finding) => finding.severity)],
};

/** @type {Record<string, (card: Card, catalogue: Catalogue) => string | number | null>} */
export const SORTS = {
  "File order": () => 0,
  Name: (card) => card.name,
  Cost: (card) => card.cost,
  Type: (card) => card.type,
  Rarity: (card, { rarities }) => rarities.indexOf(card.rarity ?? ""),
  Target: (card) => card.target,
  "Per energy": (card) => {
    const wanted = control("effect").value;
    const total = card.effects.find((effect) => (wanted === "" ? effect.total !== null : effect.type === wanted))?.total ?? null;
    return total === null || card.cost === null ? null : total / card.cost;
  },
};

/** What each control holds when nothing is chosen. The address names only the others. @type {Record<string, string>} */
const DEFAULTS = { search: "", ...Object.fromEntries(Object.keys(FILTERS).map((name) => [name, ""])), sort: "File order", view: "cards" };

/** Without accents, capitals or curly quotes, so that "eclair" finds Éclair. @param {string} text @returns {string} */
function simplified(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").replace(/[‘’ʼ]/g, "'").replace(/[“”]/g, '"').toLowerCase();
}

/** All the words that the page shows for a card. */
const searchText = oncePerCard((card) => {
  const versions = card.upgrade === null ? [card] : [card, card.upgrade];
  const own = versions.flatMap(({ name, description, effects }) => [name, description, ...effects.map((effect) => effect.summary)]);
  const traits = [card.type, card.rarity, card.target, card.change].flatMap((name) => (name === null ? [] : [name, spoken(name)]));
  const findings = card.findings.flatMap(({ severity, message }) => [severity, message]);
  return simplified([card.id, card.lore, card.upgrade === null ? NO_UPGRADE : "", ...own, ...traits, ...findings].join("\n"));
});

/** A card must have every word of the search. @param {Card[]} cards @param {string} [except] a filter to leave out @returns {Card[]} */
export function selected(cards, except) {
  const words = simplified(control("search").value).split(/\s+/);
  const chosen = Object.entries(FILTERS).map(([name, values]) => ({ values, wanted: name === except ? "" : control(name).value }));
  const isAllowed = (/** @type {Card} */ card) => chosen.every(({ values, wanted }) => wanted === "" || values(card).includes(wanted));
  return cards.filter((card) => isAllowed(card) && words.every((word) => word === "" || searchText(card).includes(word)));
}

/** Those without a value come last either way. @param {Card[]} cards @param {Catalogue} catalogue @returns {Card[]} */
export function sorted(cards, catalogue) {
  const [key, direction] = [SORTS[control("sort").value] ?? (() => 0), control("reversed").checked ? -1 : 1];
  const keyed = cards.map((card, index) => ({ card, index, value: key(card, catalogue) }));
  keyed.sort(({ value: one, index }, { value: other, index: otherIndex }) => {
    if (one === null || other === null) {
      return Number(one === null) - Number(other === null);
    }
    const order = typeof one === "number" && typeof other === "number" ? one - other : collator.compare(String(one), String(other));
    return direction * (order || index - otherIndex);
  });
  return keyed.map(({ card }) => card);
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
