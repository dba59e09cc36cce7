// The outline as a linked tree.
import { get, url } from "../core/api.js";
import { query } from "../core/query.js";

/**
 * A node that is not cancelled, nor below one that is. The totals include its descendants.
 * @typedef {OutlineNode & { parent?: Branch, children: Branch[], depth: number, bugs: number, todos: number, proposals: number }} Branch
 * @typedef {{ version: string, flows: Flow[], root?: Branch, nodes: Branch[], byId: Map<string, Branch>, cancelled: OutlineNode[], below: Map<string, OutlineNode[]>, all: OutlineNode[] }} Tree
 */

/** @param {Outline} outline @returns {Tree} */
function link(outline) {
  const below = Map.groupBy(outline.nodes, (node) => node.parentId);
  /** @type {Tree} */
  const tree = { version: outline.version, flows: outline.flows ?? [], nodes: [], byId: new Map(), cancelled: [], below, all: outline.nodes };
  /** @param {OutlineNode} node @param {Branch} [parent] */
  const visit = (node, parent) => {
    /** @type {Branch} */
    const branch = { ...node, parent, children: [], depth: parent ? parent.depth + 1 : 0, bugs: node.openBugs ?? 0, todos: node.openTodos ?? 0, proposals: 0 };
    tree.nodes.push(branch);
    tree.byId.set(node.id, branch);
    for (const child of below.get(node.id) ?? []) {
      if (child.proposal === "cancelled") {
        tree.cancelled.push(child);
        continue;
      }
      const inner = visit(child, branch);
      branch.children.push(inner);
      branch.bugs += inner.bugs;
      branch.todos += inner.todos;
      branch.proposals += inner.proposals + Number(inner.proposal === "proposed");
    }
    return branch;
  };
  const root = below.get("$")?.[0];
  tree.root = root && visit(root);
  return tree;
}

/** Asks only for what has changed since a tree that is already here, and keeps that one if nothing has. @param {string} view @param {Tree} [known] */
export async function readTree(view, known) {
  /** @type {Outline} */
  const outline = await get(url("/api/outline", { view, since: known?.version }));
  if (!known || !outline.partial) return link(outline);
  if (outline.version === known.version) return known;
  const replaced = new Set([...outline.gone ?? [], ...outline.nodes.map((node) => node.id)]);
  const nodes = known.all.filter((node) => !replaced.has(node.id)).concat(outline.nodes);
  return link({ ...outline, nodes: nodes.sort((a, b) => a.position - b.position || (a.id < b.id ? -1 : 1)) });
}

/** @param {string} view @returns {import("../core/query.js").Query<Tree>} */
export const treeOf = (view) => query(url("/api/outline", { view }), (known) => readTree(view, known));

/** The path from the root down to a node. @param {Branch | undefined} node @returns {Branch[]} */
export const chain = (node) => (node ? [...chain(node.parent), node] : []);

/** The IDs of a node and all below it, cancelled or not. @param {Tree} tree @param {string} id @returns {string[]} */
export const subtreeIds = (tree, id) => [id, ...(tree.below.get(id) ?? []).flatMap((child) => subtreeIds(tree, child.id))];
