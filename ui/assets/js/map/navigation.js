// Selecting a node and drilling into it, and the keys that walk the map.
import { focus } from "../core/dom.js";
import { adjust, hrefWith } from "../core/route.js";
import { askToAddChild, askToCancel } from "./structure.js";

/** @import { Layout } from "./layout.js" */
/** @import { Scene } from "./scene.js" */
/** @import { TreeNode } from "./tree.js" */

const arrowsWhenDown = { parent: "ArrowUp", child: "ArrowDown", previous: "ArrowLeft", next: "ArrowRight" };
const arrowsWhenRight = { parent: "ArrowLeft", child: "ArrowRight", previous: "ArrowUp", next: "ArrowDown" };

/** @param {TreeNode | undefined} node */
export function selectNode(node) {
  if (node) adjust({ node: node.id });
}

/** @param {TreeNode | undefined} node */
export function drillInto(node) {
  if (node?.children.length) location.hash = hrefWith({ root: node.parent && node.id });
}

/**
 * With nothing selected, an arrow selects the root and any other key acts on it.
 * @param {KeyboardEvent} event @param {string} view @param {Scene} scene
 * @param {TreeNode} root @param {TreeNode | undefined} selected
 */
export function pressOnCanvas(event, view, scene, root, selected) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
  const actions = keyActions(view, scene, root, selected ?? root);
  if (!Object.hasOwn(actions, event.key)) return;
  event.preventDefault();
  if (!selected && event.key.startsWith("Arrow")) selectNode(root);
  else actions[event.key]();
}

/**
 * @param {string} view @param {Scene} scene @param {TreeNode} root @param {TreeNode} node
 * @returns {Record<string, () => unknown>}
 */
function keyActions(view, scene, root, node) {
  const { camera, layout } = scene;
  const arrows = layout.down ? arrowsWhenDown : arrowsWhenRight;
  return {
    [arrows.parent]: () => node !== root && selectNode(node.parent),
    [arrows.child]: () => selectNode(node.children[0]),
    [arrows.previous]: () => selectNode(neighbour(layout, node, -1)),
    [arrows.next]: () => selectNode(neighbour(layout, node, 1)),
    " ": () => scene.setOpen(node, !layout.boxes.get(node.id)?.open),
    Enter: () => drillInto(node),
    Backspace: () => drillInto(root.parent),
    Escape: () => adjust({ node: "" }),
    e: () => focus(".inspector textarea"),
    a: () => askToAddChild(view, node),
    Delete: () => node.parent && askToCancel(view, node),
    "+": () => camera.zoomIn(),
    "=": () => camera.zoomIn(),
    "-": () => camera.zoomOut(),
    0: () => scene.fit(),
  };
}

/**
 * The node beside this one on its level, whoever its parent is.
 * @param {Layout} layout @param {TreeNode} node @param {number} step @returns {TreeNode | undefined}
 */
function neighbour(layout, node, step) {
  const level = [...layout.boxes.values()].map((box) => box.node).filter((other) => other.depth === node.depth);
  return level[level.indexOf(node) + step];
}
