// Reads a node's lists, in all the shapes that old and imported maps give them, and names their items.
import { shortHash } from "../core/hash.js";

/**
 * Old maps hold bare strings.
 * @param {unknown} value @returns {Item}
 */
export const asItem = (value) => (value && typeof value === "object" ? value : { text: String(value) });

/** @param {MapNode} node @param {string} list @returns {unknown[]} */
export const listOf = (node, list) => (Array.isArray(node[list]) ? node[list] : []);

/**
 * Reads a field that may hold strings, {path} objects, or one string with commas.
 * @param {unknown} value @returns {string[]}
 */
export function stringsOf(value) {
  if (Array.isArray(value)) return value.map((entry) => String(entry?.path ?? entry)).filter(Boolean);
  if (typeof value === "string") return splitList(value, ",");
  return [];
}

/** @param {string} text @param {string} separator */
export const splitList = (text, separator) => text.split(separator).map((part) => part.trim()).filter(Boolean);

/**
 * Names a list's items, by ID or else by their words, so that one is found again after others have moved.
 * @param {unknown[]} values
 */
export function itemKeys(values) {
  /** @type {Map<string, number>} */
  const seen = new Map();
  return values.map(asItem).map((item) => {
    const name = String(item.id ?? shortHash(String(item.text ?? item.title)));
    const rank = seen.get(name) ?? 0;
    seen.set(name, rank + 1);
    return `${name}.${rank}`;
  });
}

/** Fifteen random digits, which is the form that a bug's ID needs, and enough for clones never to collide. */
export function randomDigits() {
  const smallest = 10n ** 14n;
  const [random] = crypto.getRandomValues(new BigUint64Array(1));
  return String(smallest + (random % (9n * smallest)));
}
