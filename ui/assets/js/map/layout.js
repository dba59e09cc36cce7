// Gives each unfolded node a place: leaves stand in a row, and a parent midway between its children.

/** @import { TreeNode } from "./tree.js" */

/** @typedef {{ x: number, y: number }} Point */
/** @typedef {Point & { node: TreeNode, open: boolean, children: Box[] }} Box */
/** @typedef {{ boxes: Map<string, Box>, width: number, height: number, down: boolean }} Layout */

/** A card's size is also in css/canvas.css. */
export const card = { width: 208, height: 48 };
export const gap = { level: 52, sibling: 12 };
/** Flows arc out beyond the last level. */
const flowRoom = 80;
const maxCardsAtFirst = 40;

/**
 * How many levels to unfold at first: as many as stay easy to take in, and at least one.
 * @param {TreeNode} root
 */
export function openLevels(root) {
  let level = root.children;
  let cards = level.length;
  for (let levels = 1; level.length; levels++) {
    level = level.flatMap((node) => node.children);
    cards += level.length;
    if (cards > maxCardsAtFirst) return levels;
  }
  return Infinity;
}

/**
 * @param {TreeNode} root
 * @param {(node: TreeNode) => boolean} isOpen
 * @param {boolean} down whether the tree grows down, not right
 */
export function layOut(root, isOpen, down) {
  const levelAxis = down ? "y" : "x";
  const siblingAxis = down ? "x" : "y";
  const levelStep = (down ? card.height : card.width) + gap.level;
  const siblingStep = (down ? card.width : card.height) + gap.sibling;
  /** @type {Layout} */
  const layout = { boxes: new Map(), width: 0, height: 0, down };
  let leaves = 0;

  /** @param {TreeNode} node @returns {Box} */
  function place(node) {
    /** @type {Box} */
    const box = { node, x: 0, y: 0, open: node.children.length > 0 && isOpen(node), children: [] };
    layout.boxes.set(node.id, box);
    box[levelAxis] = (node.depth - root.depth) * levelStep;
    if (box.open) {
      box.children = node.children.map(place);
      const first = box.children[0];
      const last = box.children[box.children.length - 1];
      box[siblingAxis] = (first[siblingAxis] + last[siblingAxis]) / 2;
    } else {
      box[siblingAxis] = leaves++ * siblingStep;
    }
    layout.width = Math.max(layout.width, box.x + card.width);
    layout.height = Math.max(layout.height, box.y + card.height);
    return box;
  }

  place(root);
  if (down) layout.height += flowRoom;
  else layout.width += flowRoom;
  return layout;
}
