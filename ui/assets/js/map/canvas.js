// The map's canvas. Only the cards in view are in the document.
import { h, redraw } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { pref, setPref } from "../core/prefs.js";
import { sessionOfView } from "../core/project.js";
import { tone, word } from "../core/terms.js";
import { iconButton } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { dot } from "../parts/text.js";
import { edges } from "./edges.js";
import { Gestures } from "./gestures.js";
import { drillInto, pressOnCanvas, selectNode } from "./navigation.js";
import { Scene } from "./scene.js";
import { flowTouches, otherEnd } from "./tree.js";

/** @import { Box } from "./layout.js" */
/** @import { Tree, TreeNode } from "./tree.js" */

const scene = new Scene();
const gestures = new Gestures(scene.camera);
const sizeObserver = new ResizeObserver(([{ contentRect }]) => {
  if (contentRect.width) scene.resize(contentRect.width, contentRect.height);
  redraw();
});

/** @param {string} view @param {Tree} tree @param {TreeNode} root @param {TreeNode | undefined} selected */
export function canvas(view, tree, root, selected) {
  const down = pref("orientation") === "down";
  scene.update(root, selected, down);
  const inView = scene.boxesInView();
  const isSelectionInView = inView.some((box) => box.node === selected);
  /** @type {Props} */
  const props = {
    role: "tree",
    tabindex: 0,
    "aria-label": t("Map"),
    "aria-activedescendant": selected && isSelectionInView ? cardId(selected) : null,
    created: watchAndFocus,
    onkeydown: (event) => pressOnCanvas(event, view, scene, root, selected),
    ...gestures.handlers(),
  };
  const marksOf = cardMarks(view, tree, selected);
  const world = h("div.world", { "data-down": down, style: { transform: `scale(${scene.camera.scale})` } },
    edges(scene, tree, selected),
    inView.map((box) => nodeCard(box, marksOf(box.node))),
  );
  return h("div.stage", h("div.canvas", props, world), canvasTools(down));
}

/** @param {HTMLElement} element */
function watchAndFocus(element) {
  sizeObserver.disconnect();
  sizeObserver.observe(element);
  if (document.activeElement?.matches("body, main")) element.focus();
}

/** @param {boolean} down */
function canvasTools(down) {
  const { camera } = scene;
  const allFlows = !!pref("flows");
  const turn = () => setPref("orientation", down ? "right" : "down");
  const toggleFlows = () => setPref("flows", allFlows ? "" : "all");
  return h("div.canvas-tools",
    iconButton("minus", t("Zoom out"), () => camera.zoomOut()),
    h("span.muted", `${Math.round(camera.scale * 100)}%`),
    iconButton("plus", t("Zoom in"), () => camera.zoomIn()),
    iconButton("fit", t("Fit to screen"), () => scene.fit()),
    iconButton("unfold", t("Unfold everything"), () => scene.toggleAll(), { "aria-pressed": scene.allOpen }),
    iconButton("turn", t("Top-down layout"), turn, { "aria-pressed": down }),
    iconButton("flow", t("Show all flows"), toggleFlows, { "aria-pressed": allFlows }),
  );
}

/**
 * Marks the selected node, those that share a flow with it, and those outside the Session's grant.
 * @param {string} view @param {Tree} tree @param {TreeNode | undefined} selected
 * @returns {(node: TreeNode) => Props}
 */
function cardMarks(view, tree, selected) {
  const flows = tree.flows.filter((flow) => flowTouches(flow, selected?.id));
  const partnerIds = new Set(selected && flows.map((flow) => otherEnd(flow, selected.id)));
  const grant = sessionOfView(view)?.grant;
  const grantedIds = Array.isArray(grant) ? new Set(grant) : null;
  return (node) => ({
    "aria-selected": node === selected,
    "data-partner": partnerIds.has(node.id),
    "data-ungranted": !!grantedIds && !grantedIds.has(node.id),
  });
}

/** @param {TreeNode} node */
const cardId = (node) => `node-${node.id}`;

/** @param {Box} box @param {Props} marks */
function nodeCard({ node, x, y, open }, marks) {
  const { camera } = scene;
  const hasChildren = node.children.length > 0;
  const props = {
    key: node.id,
    id: cardId(node),
    role: "treeitem",
    title: node.title,
    "aria-level": node.depth + 1,
    "aria-expanded": hasChildren ? open : null,
    "data-proposal": node.proposal,
    "data-kind": node.kind,
    ...marks,
    style: { transform: `translate(${x - camera.x}px, ${y - camera.y}px)` },
    onclick: () => gestures.dragged || selectNode(node),
    ondblclick: () => drillInto(node),
  };
  return h("div.card", props,
    h("div.card-title", dot(tone(node.state), word(node.state)), h("span.clip", node.title)),
    cardCounts(node, open),
    hasChildren && foldHandle(node, open),
  );
}

/**
 * A folded card also counts what it hides.
 * @param {TreeNode} node @param {boolean} open
 */
function cardCounts(node, open) {
  const proposals = open ? 0 : node.proposals;
  const todos = open ? node.openTodos : node.todos;
  const bugs = open ? node.openBugs : node.bugs;
  return h("div.card-meta",
    h("span.grow.clip", word(node.proposal === "proposed" ? node.proposal : node.state)),
    !!proposals && h("span", { "data-tone": "accent", title: t("Proposals") }, icon("needs"), proposals),
    !!todos && h("span", { title: t("TODOs") }, icon("todo"), todos),
    !!bugs && h("span", { "data-tone": "bad", title: t("Bugs") }, icon("bug"), bugs),
  );
}

/**
 * Its clicks neither select the card nor drill into it.
 * @param {TreeNode} node @param {boolean} open
 */
function foldHandle(node, open) {
  /** @param {Event} event */
  const ondblclick = (event) => event.stopPropagation();
  /** @param {Event} event */
  const onclick = (event) => {
    event.stopPropagation();
    scene.setOpen(node, !open);
  };
  return h("span.fold", { "aria-hidden": true, onclick, ondblclick }, open ? "−" : node.children.length);
}
