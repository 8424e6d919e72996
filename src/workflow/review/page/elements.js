// The page's data and its building blocks. Authors' text only ever becomes text nodes.

/**
 * @typedef {{ type: string | null, summary: string, value: number | null, duration: number | null, total: number | null, isDamage: boolean }} Effect
 * @typedef {{ name: string | null, cost: number | null, rarity: string | null, effects: Effect[], description: string | null, damage: number | null }} Version
 * @typedef {{ severity: string, message: string }} Finding
 * @typedef {Version & {
 *   id: string | null, type: string | null, target: string | null, lore: string | null, texturePath: string | null,
 *   upgrade: Version | null, lacksUpgrade: boolean, cooldown: number | null, upgradeCooldown: number | null,
 *   beatenBy: { name: string, hasLongerCooldown: boolean } | null, findings: Finding[], change: string | null }} Card
 * @typedef {{ cards: Card[], pictures: Record<string, string>, rarities: string[], faults: Finding[], notices: string[], selection: string[] }} Catalogue
 * @typedef {{ postMessage(message: unknown): void }} Host
 * @typedef {Node | string | null | false} Child
 */

/** VS Code, where the page is shown in it. */
export const host = /** @type {{ acquireVsCodeApi?: () => Host }} */ (globalThis).acquireVsCodeApi?.();
export const form = /** @type {HTMLFormElement} */ (byId("controls"));

/** @param {string} id @returns {HTMLElement} */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} name @returns {HTMLInputElement} */
export function control(name) {
  return /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
}

/** @param {string} tag @param {Record<string, string | null | false>} attributes @param {Child[]} children @returns {HTMLElement} */
export function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "string") {
      made.setAttribute(name, value);
    }
  }
  made.append(...children.filter((child) => child !== null && child !== false));
  return made;
}

/**
 * Like `replaceChildren`, but a child that stays is left in place, where the browser need not lay it out again.
 * @param {HTMLElement} parent @param {HTMLElement[]} children @returns {HTMLElement} the parent
 */
export function updateChildren(parent, children) {
  /** @type {Set<Element>} */
  const wanted = new Set(children);
  for (const old of [...parent.children].filter((child) => !wanted.has(child))) {
    old.remove();
  }
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) {
      next = child.nextElementSibling;
    } else {
      parent.insertBefore(child, next);
    }
  }
  return parent;
}

/**
 * Remembers what `make` gives for each object.
 * @template {object} Key @template T @param {(key: Key) => T} make @returns {(key: Key) => T}
 */
export function remembered(make) {
  /** @type {WeakMap<Key, T>} */
  const results = new WeakMap();
  return (key) => {
    const result = results.get(key) ?? make(key);
    results.set(key, result);
    return result;
  };
}

/** SINGLE_ENEMY as "Single enemy". @param {string | null} name @returns {string} */
export function spoken(name) {
  return name === null ? "?" : name.charAt(0).toUpperCase() + name.slice(1).toLowerCase().replaceAll("_", " ");
}

/** @param {number} count @param {string} thing @returns {string} */
export function counted(count, thing) {
  return count === 1 ? `1 ${thing}` : `${count} ${thing}s`;
}
