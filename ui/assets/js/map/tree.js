// The outline as a linked tree.
import { get, url } from "../core/api.js";
import { query } from "../core/query.js";

/** @import { Query } from "../core/query.js" */

/**
 * A node that is not cancelled, nor below one that is.
 * @typedef {OutlineNode & Links} TreeNode
 */

/**
 * @typedef {object} Links
 * @property {TreeNode} [parent]
 * @property {TreeNode[]} children
 * @property {number} depth
 * @property {number} bugs the open ones, here and below
 * @property {number} todos the open ones, here and below
 * @property {number} proposals the proposed nodes below
 */

/**
 * @typedef {object} Tree
 * @property {string} version
 * @property {Flow[]} flows
 * @property {TreeNode} [root]
 * @property {TreeNode[]} nodes each parent before its children
 * @property {Map<string, TreeNode>} byId
 * @property {OutlineNode[]} cancelled the topmost cancelled nodes
 * @property {OutlineNode[]} outlineNodes all nodes, cancelled or not
 * @property {Map<string, OutlineNode[]>} byParentId the same, by their parent
 */

/** The parent's ID of the root, and the node's ID of an item that is on no node. */
export const noNodeId = "$";

/** @param {Outline} outline */
function buildTree({ version, flows, nodes }) {
  /** @type {Tree} */
  const tree = {
    version,
    flows: flows ?? [],
    nodes: [],
    byId: new Map(),
    cancelled: [],
    outlineNodes: nodes,
    byParentId: Map.groupBy(nodes, (node) => node.parentId),
  };
  const root = tree.byParentId.get(noNodeId)?.[0];
  tree.root = root && addSubtree(tree, root);
  return tree;
}

/** @param {Tree} tree @param {OutlineNode} outlineNode @param {TreeNode} [parent] */
function addSubtree(tree, outlineNode, parent) {
  /** @type {TreeNode} */
  const node = {
    ...outlineNode,
    parent,
    children: [],
    depth: parent ? parent.depth + 1 : 0,
    bugs: outlineNode.openBugs ?? 0,
    todos: outlineNode.openTodos ?? 0,
    proposals: 0,
  };
  tree.nodes.push(node);
  tree.byId.set(node.id, node);
  for (const outlineChild of tree.byParentId.get(node.id) ?? []) {
    if (outlineChild.proposal === "cancelled") {
      tree.cancelled.push(outlineChild);
      continue;
    }
    const child = addSubtree(tree, outlineChild, node);
    node.children.push(child);
    node.bugs += child.bugs;
    node.todos += child.todos;
    node.proposals += child.proposals + Number(child.proposal === "proposed");
  }
  return node;
}

/** @param {OutlineNode} a @param {OutlineNode} b */
const siblingOrder = (a, b) => a.position - b.position || (a.id < b.id ? -1 : 1);

/**
 * Asks only for what has changed since a tree that is already here, and keeps that one if nothing has.
 * @param {string} view @param {Tree} [known]
 */
export async function readTree(view, known) {
  /** @type {Outline} */
  const outline = await get(url("/api/outline", { view, since: known?.version }));
  if (!known || !outline.partial) return buildTree(outline);
  if (outline.version === known.version) return known;
  const outdatedIds = new Set([...(outline.gone ?? []), ...outline.nodes.map((node) => node.id)]);
  const unchanged = known.outlineNodes.filter((node) => !outdatedIds.has(node.id));
  return buildTree({ ...outline, nodes: unchanged.concat(outline.nodes).sort(siblingOrder) });
}

/** @param {string} view @returns {Query<Tree>} */
export const treeOf = (view) => query(url("/api/outline", { view }), (known) => readTree(view, known));

/**
 * The nodes from the root down to this one.
 * @param {TreeNode | undefined} node @returns {TreeNode[]}
 */
export const pathTo = (node) => (node ? [...pathTo(node.parent), node] : []);

/**
 * A node and all below it, cancelled or not.
 * @param {Tree} tree @param {string} id
 */
export function subtree(tree, id) {
  /** @param {OutlineNode} node @returns {OutlineNode[]} */
  const from = (node) => [node, ...(tree.byParentId.get(node.id) ?? []).flatMap(from)];
  return tree.outlineNodes.filter((node) => node.id === id).flatMap(from);
}

/** @param {Flow} flow @param {string | undefined} nodeId */
export const flowTouches = (flow, nodeId) => flow.from === nodeId || flow.to === nodeId;

/** @param {Flow} flow @param {string} nodeId */
export const otherEnd = (flow, nodeId) => (flow.from === nodeId ? flow.to : flow.from);
