// The map's canvas. Only the cards in view are in the document.
import { focus, h, redraw } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { pref, setPref } from "../core/prefs.js";
import { sessionOf } from "../core/project.js";
import { adjust, hrefWith } from "../core/route.js";
import { tone, word } from "../core/words.js";
import { icon } from "../parts/icons.js";
import { dot, iconButton } from "../parts/widgets.js";
import { branchPath, flowArc } from "./edges.js";
import { Scene } from "./scene.js";
import { addChild, cancelNode } from "./structure.js";
import { chain } from "./tree.js";

/** @typedef {import("./tree.js").Branch} Branch */
/** @typedef {import("./tree.js").Tree} Tree */

const scene = new Scene();
const sizes = new ResizeObserver(([{ contentRect }]) => {
  if (contentRect.width) scene.resize(contentRect.width, contentRect.height);
  redraw();
});

/** @param {HTMLElement} element */
function adopt(element) {
  sizes.disconnect();
  sizes.observe(element);
  if (document.activeElement?.matches("body, main")) element.focus();
}

/** @param {Branch | undefined} node */
const choose = (node) => node && adjust({ node: node.id });

/** @param {Branch | undefined} node */
export function drillInto(node) {
  if (node?.children.length) location.hash = hrefWith({ root: node.parent && node.id });
}

/** @param {string} view @param {Tree} tree @param {Branch} root @param {Branch | undefined} selected */
export function canvas(view, tree, root, selected) {
  const down = pref("orientation") === "down";
  scene.update(root, selected, down);
  const { camera, layout } = scene;
  const trail = new Set(chain(selected));
  const flows = tree.flows.filter((flow) => pref("flows") || flow.from === selected?.id || flow.to === selected?.id);
  const partners = new Set(flows.flatMap(({ from, to }) => (from === selected?.id ? [to] : to === selected?.id ? [from] : [])));
  const grant = sessionOf(view)?.grant, granted = Array.isArray(grant) ? new Set(grant) : null;
  // A flow to a folded node ends at the card that hides it.
  const boxOf = (/** @type {string} */ id) => layout.boxes.get(chain(tree.byId.get(id)).findLast((node) => layout.boxes.has(node.id))?.id ?? "");
  const arcs = flows.map((flow) => {
    const from = boxOf(flow.from), to = boxOf(flow.to);
    return from && to && from !== to && (camera.sees(from) || camera.sees(to)) && flowArc(scene, from, to, String(flow.label ?? ""));
  });
  const inView = [...layout.boxes.values()].filter((box) => camera.sees(box));
  return h("div.stage",
    h("div.canvas", {
      role: "tree", tabindex: 0, "aria-label": t("Map"), "aria-activedescendant": inView.some((box) => box.node === selected) ? `node-${selected?.id}` : null,
      created: adopt,
      onkeydown: (/** @type {KeyboardEvent} */ event) => press(event, view, root, selected), ...camera.gestures(),
    }, h("div.world", { "data-down": down, style: { transform: `scale(${camera.scale})` } },
      h("svg.edges", { "aria-hidden": true }, h("path", { d: branchPath(scene, () => true) }), h("path.trail", { d: branchPath(scene, (box) => trail.has(box.node)) }), arcs),
      inView.map((box) => cardView(box, { "aria-selected": box.node === selected, "data-partner": partners.has(box.node.id), "data-ungranted": !!granted && !granted.has(box.node.id) })))),
    h("div.canvas-tools",
      iconButton("minus", t("Zoom out"), () => camera.zoom(0.8)), h("span.muted", `${Math.round(camera.scale * 100)}%`), iconButton("plus", t("Zoom in"), () => camera.zoom(1.25)),
      iconButton("fit", t("Fit to screen"), () => scene.fit()),
      iconButton("unfold", t("Unfold everything"), () => scene.toggleAll(), { "aria-pressed": scene.allOpen }),
      iconButton("turn", t("Top-down layout"), () => setPref("orientation", down ? "right" : "down"), { "aria-pressed": down }),
      iconButton("flow", t("Show all flows"), () => setPref("flows", pref("flows") ? "" : "all"), { "aria-pressed": !!pref("flows") })));
}

/** @param {import("./layout.js").Box} box @param {Props} marks */
function cardView({ node, x, y, open }, marks) {
  const { camera } = scene;
  const bugs = open ? node.openBugs : node.bugs, todos = open ? node.openTodos : node.todos;
  const fold = (/** @type {Event} */ event) => {
    event.stopPropagation();
    if (event.type === "click") scene.setOpen(node, !open);
  };
  return h("div.card", {
    key: node.id, id: `node-${node.id}`, role: "treeitem", title: node.title, "aria-level": node.depth + 1, "aria-expanded": node.children.length ? open : null,
    "data-proposal": node.proposal, "data-kind": node.kind, ...marks, style: { transform: `translate(${x - camera.x}px, ${y - camera.y}px)` },
    onclick: () => camera.dragged || choose(node), ondblclick: () => drillInto(node),
  },
  h("div.card-title", dot(tone(node.state), word(node.state)), h("span.clip", node.title)),
  h("div.card-meta", h("span.grow.clip", word(node.proposal === "proposed" ? node.proposal : node.state)),
    !open && node.proposals > 0 && h("span", { "data-tone": "accent", title: t("Proposals") }, icon("needs"), node.proposals),
    !!todos && h("span", { title: t("TODOs") }, icon("todo"), todos), !!bugs && h("span", { "data-tone": "bad", title: t("Bugs") }, icon("bug"), bugs)),
  node.children.length > 0 && h("span.fold", { "aria-hidden": true, onclick: fold, ondblclick: fold }, open ? "−" : node.children.length));
}

/** @param {KeyboardEvent} event @param {string} view @param {Branch} root @param {Branch | undefined} selected */
function press(event, view, root, selected) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
  const node = selected ?? root, { camera, layout } = scene;
  /** @param {number} step */
  const beside = (step) => {
    const level = [...layout.boxes.values()].filter((box) => box.node.depth === node.depth);
    choose(level[level.findIndex((box) => box.node === node) + step]?.node);
  };
  const [out, into, previous, next] = layout.down ? ["ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight"] : ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"];
  /** @type {Record<string, () => unknown>} */
  const keys = {
    [out]: () => node !== root && choose(node.parent), [into]: () => choose(node.children[0]), [previous]: () => beside(-1), [next]: () => beside(1),
    " ": () => scene.setOpen(node, !layout.boxes.get(node.id)?.open), Enter: () => drillInto(node), Backspace: () => drillInto(root.parent),
    e: () => focus(".inspector textarea"), a: () => addChild(view, node), Delete: () => node.parent && cancelNode(view, node), Escape: () => adjust({ node: "" }),
    "+": () => camera.zoom(1.25), "=": () => camera.zoom(1.25), "-": () => camera.zoom(0.8), 0: () => scene.fit(),
  };
  if (!Object.hasOwn(keys, event.key)) return;
  event.preventDefault();
  if (!selected && event.key.startsWith("Arrow")) choose(root);
  else keys[event.key]();
}
