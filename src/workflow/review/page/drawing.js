// One card, as a panel of the gallery or as a row of the table.

/** @import { Card, Catalogue, Child, Effect, Finding, Version } from "./elements.js" */
import { counted, element, host, spoken } from "./elements.js";
import { FILTERS } from "./selection.js";

/** @typedef {"better" | "worse" | "mixed" | false} Verdict how a part of an upgrade compares with the base, or false if it is the same */

/** @param {number[]} gains by how much each number has become better @returns {Verdict} */
function verdict(...gains) {
  const [hasGain, hasLoss] = [gains.some((gain) => gain > 0), gains.some((gain) => gain < 0)];
  return hasGain && hasLoss ? "mixed" : hasLoss ? "worse" : hasGain && "better";
}

/** For a cost or a cooldown. @param {number | null} now @param {number | null} old @returns {Verdict} */
function lessIsBetter(now, old) {
  return now !== null && old !== null && verdict(old - now);
}

/** Each effect with the base's of its type, and then those that only the base has. @param {Version} version @param {Version} base */
function pairedEffects(version, base) {
  const left = [...base.effects];
  const pairs = version.effects.map((effect) => {
    const index = left.findIndex((old) => old.type === effect.type);
    return { effect, old: index < 0 ? undefined : left.splice(index, 1)[0] };
  });
  return { pairs, lost: left };
}

/** A value that combat ignores has no total, and counts for nothing. @param {Effect} effect @param {Effect} old @returns {[number, number]} */
function gains(effect, old) {
  return [effect.total === null ? 0 : (effect.value ?? 0) - (old.value ?? 0), (effect.duration ?? 0) - (old.duration ?? 0)];
}

/** @param {Version} version @param {Version} base @returns {{ text: string, look: Verdict, total: number | null }[]} */
function effectLines(version, base) {
  const { pairs, lost } = pairedEffects(version, base);
  const lines = pairs.map(({ effect, old }) => ({ text: effect.summary, look: old === undefined ? "better" : verdict(...gains(effect, old)), total: effect.total }));
  const isSum = version.damage !== null && !version.effects.some((effect) => effect.isDamage && effect.total === version.damage);
  if (isSum) {
    lines.push({ text: `Total damage ${version.damage}`, look: false, total: version.damage });
  }
  return [...lines, ...lost.map((old) => ({ text: `no ${old.type ?? "effect"}`, look: /** @type {Verdict} */ ("worse"), total: null }))];
}

/** @param {Version} version @param {Version} base @returns {HTMLElement} */
function effectList(version, base) {
  return element("ul", { class: "effects" }, ...effectLines(version, base).map(({ text, look }) => element("li", { class: look }, text)));
}

/** @param {Card} card @returns {HTMLElement | false} */
function rivalNote({ beatenBy }) {
  const caveat = beatenBy?.hasLongerCooldown ? ", which has a longer cooldown" : "";
  return beatenBy !== null && element("p", { class: "beaten" }, "Beaten in every number by ", element("bdi", {}, beatenBy.name), caveat);
}

/** A number stands out if it is that of a changed effect, and the base's text has another there. @param {Version} version @param {Version} base @returns {Child[]} */
function description(version, base) {
  /** @type {Map<string, Verdict>} */
  const changed = new Map();
  for (const { effect, old = effect } of pairedEffects(version, base).pairs) {
    for (const [index, gain] of gains(effect, old).entries()) {
      const number = String(index === 0 ? effect.value : effect.duration);
      if (gain !== 0) {
        changed.set(number, (changed.get(number) ?? verdict(gain)) === verdict(gain) ? verdict(gain) : "mixed");
      }
    }
  }
  const [parts = [], old = []] = [version, base].map((each) => (each.description ?? "").split(/(\d+)/));
  return parts.map((part, index) => (changed.has(part) && part !== old[index] ? element("span", { class: changed.get(part) ?? null }, part) : part));
}

/** @param {Version} version @param {Card} card @returns {HTMLElement | false} */
function cooldown(version, card) {
  const rounds = version === card ? card.cooldown : card.upgradeCooldown;
  return rounds !== null && element("span", { class: lessIsBetter(rounds, card.cooldown) }, counted(rounds, "round"));
}

/** @param {Card} card @returns {HTMLElement} */
function marks(card) {
  const kinds = new Set(FILTERS.mark?.(card).filter((kind) => kind !== null));
  return element("div", { class: "marks" }, ...[...kinds].map((kind) => element("span", { class: `mark ${kind}` }, spoken(kind))));
}

/** In VS Code, a click anywhere in `whole` goes to the card. @param {Card} card @param {HTMLElement} whole @param {Catalogue} catalogue @returns {Node} */
function nameOf(card, whole, catalogue) {
  const name = card.name?.trim() || "No name";
  if (host === undefined) {
    return element("bdi", {}, name);
  }
  const index = catalogue.cards.indexOf(card);
  whole.classList.add("linked");
  whole.addEventListener("click", () => {
    host?.postMessage({ reveal: index });
  });
  return element("button", { type: "button", "data-key": `card ${index}`, title: "Go to this card" }, name);
}

/** @param {Finding[]} findings @returns {HTMLElement | false} */
export function findingList(findings) {
  return findings.length > 0 && element("ul", { class: "findings" }, ...findings.map(({ severity, message }) => element("li", { class: severity }, message)));
}

/** @param {Card} card @returns {string} */
function whyNoUpgrade(card) {
  return card.lacksUpgrade ? "No upgrade yet" : "The upgrade cannot be read";
}

/** @param {Version} version @param {Card} card @returns {HTMLElement} */
function versionPanel(version, card) {
  const [cost, rounds] = [String(version.cost ?? "?"), cooldown(version, card)];
  const orb = element("span", { class: `cost ${lessIsBetter(version.cost, card.cost) || ""}`, role: "img", "aria-label": `Cost ${cost}` }, cost);
  return element(
    "section",
    {},
    element("h3", {}, orb, element("bdi", {}, version === card ? "Base" : (version.name ?? "Upgrade"))),
    element("p", { class: "text" }, ...description(version, card)),
    effectList(version, card),
    rounds && element("p", { class: "cooldown" }, "Cooldown: ", rounds),
  );
}

/** @param {Card} card @param {Catalogue} catalogue @returns {HTMLElement | false} */
function artwork(card, { pictures }) {
  if (card.texturePath !== null && Object.hasOwn(pictures, card.texturePath)) {
    return element("img", { class: "art", alt: "", src: pictures[card.texturePath] ?? null });
  }
  return Object.keys(pictures).length > 0 && element("div", { class: "art" }, "No artwork");
}

/** @param {Card} card @param {Catalogue} catalogue @returns {HTMLElement} */
export function cardPanel(card, catalogue) {
  const whole = element("article", { "data-type": card.type, tabindex: "-1" });
  const rarity = element("span", { "data-rarity": card.rarity }, spoken(card.rarity));
  const traits = element("p", { class: "traits" }, element("b", {}, spoken(card.type)), " · ", rarity, element("br", {}), spoken(card.target));
  const heading = element("div", {}, element("h2", {}, nameOf(card, whole, catalogue)), element("code", {}, card.id), traits, marks(card));
  const upgrade = card.upgrade === null ? element("p", { class: "faint" }, whyNoUpgrade(card)) : versionPanel(card.upgrade, card);
  const versions = element("div", { class: "versions" }, versionPanel(card, card), upgrade);
  const lore = card.lore?.trim() ? element("p", { class: "lore" }, card.lore) : "";
  whole.append(element("div", { class: "title" }, artwork(card, catalogue), heading), lore, versions, rivalNote(card) || "", findingList(card.findings) || "");
  return whole;
}

/** @param {Version} version @param {Card} card @param {Catalogue} catalogue @returns {HTMLElement[]} */
function versionCells(version, card, catalogue) {
  const perEnergy = (/** @type {number | null} */ total) => {
    const each = card.target === "ALL_ENEMIES" ? " each" : "";
    if (total === null || version.cost === null) {
      return "–";
    }
    return version.cost <= 0 ? `${total}${each}, free` : `${Math.round((total / version.cost) * 10) / 10}${each}`;
  };
  const cost = element("span", { class: lessIsBetter(version.cost, card.cost) }, String(version.cost ?? "?"));
  // One cell spans both columns, so that an effect which wraps keeps its number beside it.
  const lines = effectLines(version, card).map(({ text, look, total }) => element("li", {}, element("span", { class: look }, text), element("span", {}, perEnergy(total))));
  return [
    element("td", { class: version === card ? "base" : "upgrade" }, cost),
    element("td", { colspan: "2", class: "pairs" }, element("ul", {}, ...lines)),
    ...(hasCooldowns(catalogue) ? [element("td", {}, cooldown(version, card))] : []),
  ];
}

/** Cooldowns are known only in a checkout of the game. @param {Catalogue} catalogue @returns {boolean} */
export function hasCooldowns({ cards }) {
  return cards.some((card) => card.cooldown !== null);
}

/** @param {Card} card @param {Catalogue} catalogue @returns {HTMLElement} */
export function tableRow(card, catalogue) {
  const [row, base] = [element("tr", { "data-type": card.type, tabindex: "-1" }), versionCells(card, card, catalogue)];
  const noUpgrade = element("td", { class: "upgrade faint", colspan: String(base.length + 1) }, whyNoUpgrade(card));
  row.append(
    element("th", { scope: "row" }, nameOf(card, row, catalogue), marks(card), rivalNote(card), findingList(card.findings)),
    element("td", {}, element("b", {}, spoken(card.type))),
    element("td", { "data-rarity": card.rarity }, spoken(card.rarity)),
    element("td", {}, spoken(card.target)),
    ...base,
    ...(card.upgrade === null ? [noUpgrade] : versionCells(card.upgrade, card, catalogue)),
  );
  return row;
}
