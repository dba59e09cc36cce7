// The lines between cards. They are worked out from the camera's corner on two axes, which serve both layouts:
// "along" runs from parent to child, and "across" from sibling to sibling.
import { h } from "../core/dom.js";
import { pref } from "../core/prefs.js";
import { clamp } from "./camera.js";
import { card, gap } from "./layout.js";
import { flowTouches, pathTo } from "./tree.js";

/** @import { Box, Layout } from "./layout.js" */
/** @import { Scene } from "./scene.js" */
/** @import { Tree, TreeNode } from "./tree.js" */

const cornerRadius = 8;
/** How far a line is drawn beyond the edge of the screen. */
const overshoot = 20;
/** Flows leave a card this far to one side of its middle, and arrive as far to the other. */
const flowOffset = 14;
const maxLabelLength = 40;

/** @param {Scene} scene @param {Tree} tree @param {TreeNode | undefined} selected */
export function edges(scene, tree, selected) {
  const trail = new Set(pathTo(selected));
  const flows = tree.flows.filter((flow) => pref("flows") || flowTouches(flow, selected?.id));
  return h("svg.edges", { "aria-hidden": true },
    h("path", { d: childLines(scene, () => true) }),
    h("path.trail", { d: childLines(scene, (child) => trail.has(child.node)) }),
    flows.map((flow) => flowView(scene, tree, flow)),
  );
}

/**
 * Where a card starts and ends along, and its middle across.
 * @param {Scene} scene @param {Box} box
 */
function placeOf({ camera, layout }, box) {
  const x = box.x - camera.x;
  const y = box.y - camera.y;
  if (layout.down) return { start: y, end: y + card.height, middle: x + card.width / 2 };
  return { start: x, end: x + card.width, middle: y + card.height / 2 };
}

/**
 * A point, as a path writes it.
 * @param {Layout} layout @param {number} along @param {number} across
 */
const point = (layout, along, across) => (layout.down ? `${across} ${along}` : `${along} ${across}`);

/**
 * One path that joins parents to their children.
 * @param {Scene} scene @param {(child: Box) => boolean} isWanted
 */
function childLines(scene, isWanted) {
  const { camera, layout } = scene;
  const farEdge = (layout.down ? camera.visibleWidth : camera.visibleHeight) + overshoot;
  let path = "";
  for (const parent of layout.boxes.values()) {
    if (!parent.open) continue;
    const parentPlace = placeOf(scene, parent);
    const from = { along: parentPlace.end, across: clamp(parentPlace.middle, -overshoot, farEdge) };
    let lastAcross = NaN;
    for (const child of parent.children) {
      const { start, middle } = placeOf(scene, child);
      const across = clamp(middle, -overshoot, farEdge);
      // Of the children beyond one edge of the screen, the first draws all that can be seen.
      const isDrawn = across === lastAcross;
      const isWhollyOffScreen = across !== middle && across === from.across;
      if (isDrawn || isWhollyOffScreen || !isWanted(child)) continue;
      lastAcross = across;
      path += elbow(layout, from, { along: start, across });
    }
  }
  return path;
}

/**
 * A line that turns halfway between two levels.
 * @param {Layout} layout @param {{ along: number, across: number }} from @param {{ along: number, across: number }} to
 */
function elbow(layout, from, to) {
  const turn = from.along + gap.level / 2;
  const bend = clamp(to.across - from.across, -cornerRadius, cornerRadius);
  const stem = `M${point(layout, from.along, from.across)}L${point(layout, turn, from.across)}`;
  const spine = `L${point(layout, turn, to.across - bend)}`;
  const corner = `Q${point(layout, turn, to.across)} ${point(layout, turn + cornerRadius, to.across)}`;
  return `${stem}${spine}${corner}L${point(layout, to.along, to.across)}`;
}

/**
 * A node's card or, if it is folded away, the card that hides it.
 * @param {Layout} layout @param {TreeNode | undefined} node
 */
function nearestBox(layout, node) {
  const shown = pathTo(node).findLast((above) => layout.boxes.has(above.id));
  return shown && layout.boxes.get(shown.id);
}

/** @param {Scene} scene @param {Tree} tree @param {Flow} flow */
function flowView(scene, tree, flow) {
  const from = nearestBox(scene.layout, tree.byId.get(flow.from));
  const to = nearestBox(scene.layout, tree.byId.get(flow.to));
  if (!from || !to || from === to) return null;
  if (!scene.camera.sees(from) && !scene.camera.sees(to)) return null;
  return flowArc(scene, from, to, String(flow.label ?? "").slice(0, maxLabelLength));
}

/**
 * An arc from the far side of one card to that of another, with an arrowhead and a label.
 * @param {Scene} scene @param {Box} fromBox @param {Box} toBox @param {string} label
 */
function flowArc(scene, fromBox, toBox, label) {
  const { layout } = scene;
  const from = placeOf(scene, fromBox);
  const to = placeOf(scene, toBox);
  const fromAcross = from.middle + flowOffset;
  const toAcross = to.middle - flowOffset;
  const bulge = Math.min(140, 40 + Math.abs(toAcross - fromAcross) / 5);
  const reach = Math.max(from.end, to.end) + bulge;
  const tail = point(layout, from.end, fromAcross);
  const tip = point(layout, to.end, toAcross);
  const curve = `M${tail}C${point(layout, reach, fromAcross)} ${point(layout, reach, toAcross)} ${tip}`;
  const arrowhead = layout.down ? "l-4 8h8z" : "l8-4v8z";

  const halfwayAlong = (from.end + to.end) / 8 + reach * 0.75;
  const halfwayAcross = (fromAcross + toAcross) / 2;
  const labelPlace = layout.down
    ? { x: halfwayAcross, y: halfwayAlong + 14, "text-anchor": "middle" }
    : { x: halfwayAlong + 6, y: halfwayAcross + 4, "text-anchor": "start" };
  return [h("path.flow", { d: curve }), h("path.arrow", { d: `M${tip}${arrowhead}` }), h("text", labelPlace, label)];
}
