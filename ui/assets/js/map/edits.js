// Writes to the map. Each edit is worked out from a fresh read, so that it undoes nobody else's.
import { Refusal, asRefusal, commit, get, url } from "../core/api.js";
import { t } from "../core/i18n.js";
import { readTree, treeOf } from "./tree.js";
import { asItem, itemKeys, listOf } from "./values.js";

/** @import { Tree } from "./tree.js" */

const maxAttempts = 5;

/**
 * Starts again if someone else commits between the read and the write.
 * @template {{ version: string }} T
 * @param {string} view @param {() => Promise<T>} read @param {(current: T) => Operation[]} operationsFor
 */
async function readAndCommit(view, read, operationsFor) {
  for (let attempt = 1; ; attempt++) {
    const current = await read();
    const operations = operationsFor(current);
    try {
      if (operations.length) await commit(view, current.version, operations);
      return;
    } catch (error) {
      if (asRefusal(error).code !== "VERSION_CONFLICT" || attempt === maxAttempts) throw error;
    }
  }
}

/** @param {string} view @param {(tree: Tree) => Operation[]} operationsFor */
export function editTree(view, operationsFor) {
  const read = () => readTree(view, treeOf(view).data);
  return readAndCommit(view, read, operationsFor);
}

/** @param {Target} target @param {(node: MapNode) => object} fieldsFor */
export function editNode({ view, nodeId }, fieldsFor) {
  /** @returns {Promise<NodeDetails>} */
  const read = () => get(url("/api/node", { view, id: nodeId }));
  return readAndCommit(view, read, ({ node }) => [{ type: "update", id: nodeId, fields: fieldsFor(node) }]);
}

/**
 * @param {Target} target @param {string} list @param {string} key one of the list's itemKeys
 * @param {(item: Item) => Item | null} change null removes the item
 */
export function editItem(target, list, key, change) {
  return editNode(target, (node) => {
    const values = listOf(node, list);
    const index = itemKeys(values).indexOf(key);
    if (index < 0) throw new Refusal("NOT_FOUND", t("This entry was removed or rewritten meanwhile."));
    const changed = change(asItem(values[index]));
    return { [list]: changed ? values.with(index, changed) : values.toSpliced(index, 1) };
  });
}
