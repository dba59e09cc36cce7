// The lines between cards, in coordinates that start at the camera.
import { h } from "../core/dom.js";
import { card, gap } from "./layout.js";

/** @typedef {import("./layout.js").Box} Box */
/** @typedef {import("./scene.js").Scene} Scene */

/** Joins parents to their children. @param {Scene} scene @param {(child: Box) => boolean} wanted */
export function branchPath({ camera, layout }, wanted) {
  const { down } = layout;
  // "Along" runs from parent to child, and "across" from sibling to sibling.
  const along = (/** @type {Box} */ box) => (down ? box.y - camera.y : box.x - camera.x);
  const across = (/** @type {Box} */ box) => (down ? box.x + card.width / 2 - camera.x : box.y + card.height / 2 - camera.y);
  const point = (/** @type {number} */ a, /** @type {number} */ b) => (down ? `${b} ${a}` : `${a} ${b}`);
  const room = (down ? camera.width : camera.height) / camera.scale;
  const clamp = (/** @type {number} */ value) => Math.max(-20, Math.min(room + 20, value));
  let path = "";
  for (const parent of layout.boxes.values()) {
    if (!parent.open) continue;
    const start = along(parent) + (down ? card.height : card.width), middle = start + gap.level / 2, from = clamp(across(parent));
    let last = NaN;
    for (const child of parent.children) {
      const to = clamp(across(child));
      // Of the children beyond one edge of the screen, the first draws all that can be seen.
      if (to === last || !wanted(child) || (to === from && to !== across(child))) continue;
      last = to;
      const bend = Math.max(-8, Math.min(8, to - from));
      path += `M${point(start, from)}L${point(middle, from)}L${point(middle, to - bend)}Q${point(middle, to)} ${point(middle + 8, to)}L${point(along(child), to)}`;
    }
  }
  return path;
}

/** An arc with an arrowhead and a label. @param {Scene} scene @param {Box} from @param {Box} to @param {string} label */
export function flowArc({ camera, layout: { down } }, from, to, label) {
  const port = (/** @type {Box} */ box, /** @type {number} */ shift) =>
    (down ? [box.x - camera.x + card.width / 2 + shift, box.y - camera.y + card.height] : [box.x - camera.x + card.width, box.y - camera.y + card.height / 2 + shift]);
  const [x1, y1] = port(from, 14), [x2, y2] = port(to, -14);
  const reach = Math.min(140, 40 + Math.abs(down ? x2 - x1 : y2 - y1) / 5) + (down ? Math.max(y1, y2) : Math.max(x1, x2));
  const controls = down ? `${x1} ${reach} ${x2} ${reach}` : `${reach} ${y1} ${reach} ${y2}`;
  const [x, y] = down ? [(x1 + x2) / 2, (y1 + y2) / 8 + reach * 0.75 + 14] : [(x1 + x2) / 8 + reach * 0.75 + 6, (y1 + y2) / 2 + 4];
  return [
    h("path.flow", { d: `M${x1} ${y1}C${controls} ${x2} ${y2}` }),
    h("path.arrow", { d: down ? `M${x2} ${y2}l-4 8h8z` : `M${x2} ${y2}l8-4v8z` }),
    h("text", { x, y, "text-anchor": down ? "middle" : "start" }, label.slice(0, 40)),
  ];
}
