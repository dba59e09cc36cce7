// Writes to the map. Each edit is worked out from a fresh read, so that it undoes nobody else's.
import { Refusal, asRefusal, get, postOnce, url } from "../core/api.js";
import { digest } from "../core/drafts.js";
import { t } from "../core/i18n.js";
import { readTree, treeOf } from "./tree.js";

/** @template {{ version: string }} T @param {string} view @param {() => Promise<T>} read @param {(answer: T) => Operation[]} plan */
async function commit(view, read, plan) {
  for (let attempt = 1; ; attempt++) {
    const answer = await read(), operations = plan(answer);
    try {
      if (operations.length) await postOnce(url("/api/commit", { view }), { baseVersion: answer.version, operations });
      return;
    } catch (error) {
      if (asRefusal(error).code !== "VERSION_CONFLICT" || attempt === 5) throw error;
    }
  }
}

/** @param {string} view @param {(tree: import("./tree.js").Tree) => Operation[]} plan */
export const editTree = (view, plan) => commit(view, () => readTree(view, treeOf(view).data), plan);

/** @param {Target} target @param {(node: MapNode) => object} fields */
export const editNode = ({ view, nodeId }, fields) =>
  commit(view, () => get(url("/api/node", { view, id: nodeId })), ({ node }) => [{ type: "update", id: nodeId, fields: fields(node) }]);

/** Old maps hold bare strings. @param {unknown} value @returns {Item} */
export const asItem = (value) => (value && typeof value === "object" ? value : { text: String(value) });

/** @param {MapNode} node @param {string} list @returns {unknown[]} */
export const listOf = (node, list) => (Array.isArray(node[list]) ? node[list] : []);

/** Names a list's items, by ID or else by their words, so that one is found again after others have moved. @param {unknown[]} values */
export function itemKeys(values) {
  /** @type {Map<string, number>} */
  const seen = new Map();
  return values.map(asItem).map((item) => {
    const key = String(item.id ?? digest(String(item.text ?? item.title))), rank = seen.get(key) ?? 0;
    seen.set(key, rank + 1);
    return `${key}.${rank}`;
  });
}

/** @param {Target} target @param {string} list @param {string} key @param {(item: Item) => Item | null} change null removes the item */
export const editItem = (target, list, key, change) => editNode(target, (node) => {
  const values = listOf(node, list), index = itemKeys(values).indexOf(key);
  if (index < 0) throw new Refusal("NOT_FOUND", t("This entry was removed or rewritten meanwhile."));
  const changed = change(asItem(values[index]));
  return { [list]: changed ? values.with(index, changed) : values.toSpliced(index, 1) };
});

/** Reads a field that may hold strings, {path} objects, or one string with commas. @param {unknown} value @returns {string[]} */
export const strings = (value) =>
  (Array.isArray(value) ? value.map((entry) => String(entry?.path ?? entry)) : typeof value === "string" ? value.split(",").map((part) => part.trim()) : []).filter(Boolean);

/** Fifteen random digits, which is the form that a bug's ID needs, and enough for clones never to collide. @param {string} prefix */
export const newId = (prefix) => prefix + (10n ** 14n + crypto.getRandomValues(new BigUint64Array(1))[0] % (9n * 10n ** 14n));
