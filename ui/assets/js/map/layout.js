// Gives each unfolded node a place: leaves stand in a row, and a parent midway between its children.

/** @typedef {import("./tree.js").Branch} Branch */
/** @typedef {{ node: Branch, x: number, y: number, open: boolean, children: Box[] }} Box */
/** @typedef {{ boxes: Map<string, Box>, width: number, height: number, down: boolean }} Layout */

export const card = { width: 208, height: 48 };
export const gap = { level: 52, sibling: 12 };
/** Flows arc out beyond the last level. */
const flowRoom = 80;

/** How many levels to unfold at first: as many as stay easy to take in, and at least one. @param {Branch} root */
export function openLevels(root) {
  let levels = 1;
  for (let level = root.children, count = level.length; level.length; levels++) {
    level = level.flatMap((node) => node.children);
    if ((count += level.length) > 40) return levels;
  }
  return Infinity;
}

/** @param {Branch} root @param {(node: Branch) => boolean} isOpen @param {boolean} down whether the tree grows down, not right @returns {Layout} */
export function layOut(root, isOpen, down) {
  const levelStep = (down ? card.height : card.width) + gap.level, siblingStep = (down ? card.width : card.height) + gap.sibling;
  /** @type {Layout} */
  const layout = { boxes: new Map(), width: 0, height: 0, down };
  let leaves = 0;
  /** @param {Branch} node @returns {Box} */
  const place = (node) => {
    /** @type {Box} */
    const box = { node, x: 0, y: 0, open: node.children.length > 0 && isOpen(node), children: [] };
    layout.boxes.set(node.id, box);
    if (box.open) box.children = node.children.map(place);
    const across = down ? "x" : "y";
    box[across] = box.open ? (box.children[0][across] + box.children[box.children.length - 1][across]) / 2 : leaves++ * siblingStep;
    box[down ? "y" : "x"] = (node.depth - root.depth) * levelStep;
    layout.width = Math.max(layout.width, box.x + card.width);
    layout.height = Math.max(layout.height, box.y + card.height);
    return box;
  };
  place(root);
  layout[down ? "height" : "width"] += flowRoom;
  return layout;
}
