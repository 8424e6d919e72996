// Draws the catalogue. Authors' text only ever becomes text nodes.

/**
 * @typedef {{ type: string | null, summary: string, duration: number | null, total: number | null }} Effect
 * @typedef {{ name: string | null, cost: number | null, rarity: string | null, effects: Effect[], description: string | null }} Version
 * @typedef {Version & {
 *   id: string | null, type: string | null, target: string | null, lore: string | null, texturePath: string | null,
 *   upgrade: Version | null, findings: { severity: string, message: string }[], change: string | null }} Card
 * @typedef {{ cards: Card[], pictures: Record<string, string>, rarities: string[], notices: string[] }} Catalogue
 * @typedef {{ postMessage(message: unknown): void }} Host
 * @typedef {Node | string | null | false} Child
 */

const PAGE_SIZE = 200;
const CURVE_HEIGHT_PX = 34;
const MAX_CURVE_GAP = 6;

/** VS Code, where the page is shown in it. */
const host = /** @type {{ acquireVsCodeApi?: () => Host }} */ (globalThis).acquireVsCodeApi?.();
const form = /** @type {HTMLFormElement} */ (byId("controls"));
const collator = new Intl.Collator("en", { numeric: true });
/** @type {Catalogue} */
let catalogue = { cards: [], pictures: {}, rarities: [], notices: [] };
let room = PAGE_SIZE;

/** The values by which each filter finds a card. @type {Record<string, (card: Card) => (string | null)[]>} */
const FILTERS = {
  type: (card) => [card.type],
  rarity: (card) => [card.rarity],
  target: (card) => [card.target],
  cost: (card) => [card.cost === null ? null : String(card.cost)],
  effect: (card) => card.effects.map((effect) => effect.type),
  mark: (card) => [card.change, ...card.findings.map((finding) => finding.severity)],
};

/** @type {Record<string, (card: Card) => string | number | null>} */
const SORTS = {
  "File order": () => 0,
  Name: (card) => card.name,
  Cost: (card) => card.cost,
  Type: (card) => card.type,
  Rarity: (card) => catalogue.rarities.indexOf(card.rarity ?? ""),
  Target: (card) => card.target,
  "Per energy": (card) => {
    const wanted = control("effect").value;
    const total = card.effects.find((effect) => (wanted === "" ? effect.total !== null : effect.type === wanted))?.total ?? null;
    return total === null || card.cost === null ? null : total / card.cost;
  },
};

/** @param {string} id @returns {HTMLElement} */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} name @returns {HTMLInputElement} */
function control(name) {
  return /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
}

/** @param {string} tag @param {Record<string, string | null | false>} attributes @param {Child[]} children @returns {HTMLElement} */
function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "string") {
      made.setAttribute(name, value);
    }
  }
  made.append(...children.filter((child) => child !== null && child !== false));
  return made;
}

/** `key` finds it again after a redraw. @param {string} key @param {() => void} act @param {Child[]} children @returns {HTMLElement} */
function button(key, act, ...children) {
  const made = element("button", { type: "button", "data-key": key }, ...children);
  made.addEventListener("click", () => {
    act();
    draw();
  });
  return made;
}

/** SINGLE_ENEMY as "Single enemy". @param {string | null} name @returns {string} */
function spoken(name) {
  return name === null ? "?" : name.charAt(0).toUpperCase() + name.slice(1).toLowerCase().replaceAll("_", " ");
}

/** @param {Card} card @param {string} [except] a filter to leave out @returns {boolean} */
function passes(card, except) {
  const text = [card.id, card.name, card.description, card.upgrade?.description].join(" ").toLowerCase();
  const allows = (/** @type {string} */ name) => control(name).value === "" || FILTERS[name]?.(card).includes(control(name).value);
  return text.includes(control("search").value.trim().toLowerCase()) && Object.keys(FILTERS).every((name) => name === except || allows(name));
}

/** Those without a value come last either way. @param {Card[]} cards @returns {Card[]} */
function sorted(cards) {
  const [key, direction] = [SORTS[control("sort").value] ?? (() => 0), control("reversed").checked ? -1 : 1];
  const keyed = cards.map((card, index) => ({ card, index, value: key(card) }));
  keyed.sort(({ value: one, index }, { value: other, index: otherIndex }) => {
    if (one === null || other === null) {
      return Number(one === null) - Number(other === null);
    }
    const order = typeof one === "number" && typeof other === "number" ? one - other : collator.compare(String(one), String(other));
    return direction * (order || index - otherIndex);
  });
  return keyed.map(({ card }) => card);
}

/** @param {Card} card @returns {HTMLElement} */
function marks(card) {
  const kinds = new Set(FILTERS.mark?.(card).filter((kind) => kind !== null));
  return element("div", { class: "marks" }, ...[...kinds].map((kind) => element("span", { class: `mark ${kind}` }, spoken(kind))));
}

/** In VS Code, a click anywhere in `whole` goes to the card. @param {Card} card @param {HTMLElement} whole @returns {Node} */
function nameOf(card, whole) {
  const [name, index] = [card.name?.trim() || "No name", catalogue.cards.indexOf(card)];
  if (host === undefined) {
    return element("bdi", {}, name);
  }
  whole.classList.add("linked");
  whole.addEventListener("click", () => {
    host.postMessage({ reveal: index });
  });
  return element("button", { type: "button", "data-key": `card ${index}`, title: "Go to this card" }, name);
}

/** The numbers that differ from the base's stand out. @param {Version} version @param {Version} base @returns {Child[]} */
function description(version, base) {
  const old = (base.description ?? "").split(/(\d+)/);
  const parts = (version.description ?? "").split(/(\d+)/);
  return parts.map((part, index) => (index % 2 === 1 && part !== old[index] ? element("span", { class: "better" }, part) : part));
}

/** @param {Version} version @param {Version} base @param {(effect: Effect) => string} words @returns {HTMLElement[]} */
function effectLines(version, base, words) {
  const isNew = (/** @type {Effect} */ effect, /** @type {number} */ index) => effect.summary !== base.effects[index]?.summary;
  return version.effects.map((effect, index) => element("li", { class: isNew(effect, index) && "better" }, words(effect)));
}

/** @param {Version} version @param {Version} base @returns {HTMLElement} */
function versionPanel(version, base) {
  const cost = String(version.cost ?? "?");
  const orb = element("span", { class: version.cost === base.cost ? "cost" : "cost better", role: "img", "aria-label": `Cost ${cost}` }, cost);
  return element(
    "section",
    {},
    element("h3", {}, orb, element("bdi", {}, version === base ? "Base" : (version.name ?? "Upgrade"))),
    element("p", {}, ...description(version, base)),
    element("ul", { class: "effects" }, ...effectLines(version, base, (effect) => effect.summary)),
  );
}

/** @param {Card} card @returns {HTMLElement | false} */
function artwork(card) {
  const { pictures } = catalogue;
  if (card.texturePath !== null && Object.hasOwn(pictures, card.texturePath)) {
    return element("img", { class: "art", loading: "lazy", alt: "", title: card.lore, src: pictures[card.texturePath] ?? null });
  }
  return Object.keys(pictures).length > 0 && element("div", { class: "art" }, "No artwork");
}

/** @param {Card} card @returns {HTMLElement} */
function cardPanel(card) {
  const whole = element("article", { "data-type": card.type });
  const rarity = element("span", { "data-rarity": card.rarity }, spoken(card.rarity));
  const traits = element("p", { class: "traits" }, element("b", {}, spoken(card.type)), " · ", rarity, element("br", {}), spoken(card.target));
  const heading = element("div", {}, element("h2", {}, nameOf(card, whole)), element("code", {}, card.id), traits, marks(card));
  const upgrade = card.upgrade === null ? element("p", { class: "faint" }, "No upgrade yet") : versionPanel(card.upgrade, card);
  whole.append(element("div", { class: "title" }, artwork(card), heading), element("div", { class: "versions" }, versionPanel(card, card), upgrade));
  if (card.findings.length > 0) {
    whole.append(element("ul", { class: "findings" }, ...card.findings.map(({ severity, message }) => element("li", { class: severity }, message))));
  }
  return whole;
}

/** @param {Version} version @param {Card} card @returns {HTMLElement[]} */
function versionCells(version, card) {
  const { cost } = version;
  const perEnergy = (/** @type {Effect} */ { total }) => {
    if (total === null || cost === null) {
      return "–";
    }
    const each = card.target === "ALL_ENEMIES" ? " each" : "";
    return cost <= 0 ? `${total}${each}, free` : `${Math.round((total / cost) * 10) / 10}${each}`;
  };
  return [
    element("td", { class: version !== card && "upgrade" }, element("span", { class: cost !== card.cost && "better" }, String(cost ?? "?"))),
    element("td", {}, element("ul", {}, ...effectLines(version, card, (effect) => effect.summary))),
    element("td", {}, element("ul", {}, ...effectLines(version, card, perEnergy))),
  ];
}

/** @param {Card} card @returns {HTMLElement} */
function tableRow(card) {
  const row = element("tr", { "data-type": card.type });
  row.append(
    element("th", { scope: "row" }, nameOf(card, row), marks(card)),
    element("td", {}, element("b", {}, spoken(card.type))),
    element("td", { "data-rarity": card.rarity }, spoken(card.rarity)),
    element("td", {}, spoken(card.target)),
    ...versionCells(card, card),
    ...(card.upgrade === null ? [element("td", { class: "upgrade faint", colspan: "3" }, "No upgrade yet")] : versionCells(card.upgrade, card)),
  );
  return row;
}

/** @param {string} title @returns {HTMLElement} */
function columnHeading(title) {
  const [sort, reversed] = [control("sort"), control("reversed")];
  const choose = () => {
    reversed.checked = sort.value === title && !reversed.checked;
    sort.value = title;
  };
  const direction = sort.value === title && (reversed.checked ? "descending" : "ascending");
  return element("th", { scope: "col", "aria-sort": direction }, title in SORTS ? button(`sort ${title}`, choose, title) : title);
}

/** @param {Card[]} cards @returns {HTMLElement} */
function table(cards) {
  const titles = ["Name", "Type", "Rarity", "Target", "Cost", "Effects", "Per energy", "Cost+", "Effects+", "Per energy+"];
  const note = "Per energy is an effect's value over all its turns, divided by the cost. It sorts by the chosen effect, or else by a card's first.";
  const whole = element(
    "table",
    {},
    element("caption", {}, note),
    element("thead", {}, element("tr", {}, ...titles.map(columnHeading))),
    element("tbody", {}, ...cards.map(tableRow)),
  );
  return element("div", { class: "scroller", tabindex: "0", role: "region", "aria-label": "Cards", "data-key": "table" }, whole);
}

/** Each bar filters by its cost. @returns {HTMLElement[]} */
function costCurve() {
  const costs = catalogue.cards.flatMap((card) => card.cost ?? []);
  const highest = costs.reduce((most, cost) => Math.max(most, cost), -1);
  const small = Array.from({ length: Math.min(highest + 1, MAX_CURVE_GAP) }, (_, cost) => cost);
  const counts = new Map([...new Set([...small, ...costs])].sort((one, other) => one - other).map((cost) => [cost, 0]));
  for (const card of catalogue.cards) {
    if (card.cost !== null && passes(card, "cost")) {
      counts.set(card.cost, (counts.get(card.cost) ?? 0) + 1);
    }
  }
  const tallest = Math.max(1, ...counts.values());
  const bars = [...counts].map(([cost, count]) => {
    const [bar, isChosen] = [element("i", {}), control("cost").value === String(cost)];
    bar.style.height = `${(count / tallest) * CURVE_HEIGHT_PX}px`;
    const whole = button(`cost ${cost}`, () => (control("cost").value = isChosen ? "" : String(cost)), String(count), bar, element("b", {}, String(cost)));
    whole.setAttribute("aria-label", `Cost ${cost}: ${counted(count)}`);
    whole.setAttribute("aria-pressed", String(isChosen));
    whole.toggleAttribute("disabled", count === 0 && !isChosen);
    return whole;
  });
  return [element("span", {}, "Cost"), ...bars];
}

/** @param {number} count @returns {string} */
function counted(count) {
  return count === 1 ? "1 card" : `${count} cards`;
}

function clearFilters() {
  for (const name of ["search", ...Object.keys(FILTERS)]) {
    control(name).value = "";
  }
  control("search").focus();
}

function draw() {
  const focused = document.activeElement instanceof HTMLElement ? document.activeElement.dataset.key : undefined;
  const scrolled = document.querySelector(".scroller")?.scrollLeft ?? 0;
  const cards = sorted(catalogue.cards.filter((card) => passes(card)));
  const [shown, all] = [cards.slice(0, room), catalogue.cards.length];
  const results = [control("view").value === "table" ? table(shown) : element("div", { class: "cards" }, ...shown.map(cardPanel))];
  if (cards.length === 0 && all > 0) {
    results.splice(0, 1, element("p", { class: "empty faint" }, "No card matches."), button("clear", clearFilters, "Clear the filters"));
  } else if (cards.length > room) {
    results.push(button("more", () => (room += PAGE_SIZE), `Show more (${cards.length - room} left)`));
  }
  byId("results").replaceChildren(...results);
  byId("curve").replaceChildren(...costCurve());
  byId("count").textContent = cards.length === all ? counted(all) : `${cards.length} of ${counted(all)}`;
  document.querySelector(".scroller")?.scrollTo({ left: scrolled });
  if (focused !== undefined) {
    /** @type {HTMLElement | null} */ (document.querySelector(`[data-key="${focused}"]`))?.focus({ preventScroll: true });
  }
}

/** Keeps the filters as they are set. @param {Catalogue} latest */
function show(latest) {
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
  byId("notices").replaceChildren(...latest.notices.map((notice) => element("p", {}, notice)));
  draw();
}

control("sort").replaceChildren(...Object.keys(SORTS).map((title) => new Option(title)));
form.addEventListener("input", () => {
  room = PAGE_SIZE;
  draw();
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
});
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== control("search") && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    control("search").focus();
  }
});
if (host === undefined) {
  show(JSON.parse(byId("data").textContent));
} else {
  window.addEventListener("message", (event) => {
    show(event.data);
  });
  host.postMessage({ ready: true });
}
