// The Map page. Its address holds the view, the selected `node`, the `root` drilled into, a search `q` and a `panel`.
import { focus, h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { currentView, overview, visibleSessions } from "../core/project.js";
import { adjust, hrefWith, mapHref, pinnedId, route } from "../core/route.js";
import { canvas } from "../map/canvas.js";
import { inspector } from "../map/inspector.js";
import { cancelledPanel, goToBestHit, searchPanel, workPanel } from "../map/panels.js";
import { scanProject, startMap } from "../map/structure.js";
import { pathTo, treeOf } from "../map/tree.js";
import { button, controls, primaryButton, select } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { empty, header, loaded } from "../parts/layout.js";
import { complain } from "../parts/toast.js";

/** @import { Tree, TreeNode } from "../map/tree.js" */

export function mapPage() {
  const view = currentView();
  const outline = treeOf(view);
  const selected = outline.data?.byId.get(route().params.node ?? "");
  const root = outline.data && shownRoot(outline.data, selected);
  /** @param {Tree} tree */
  const body = (tree) => (root ? mapView(view, tree, root, selected) : noMap(view));
  return [header(mapTitle(root), mapTools(view, outline.data)), h("div.map", loaded(outline, body))];
}

/**
 * The node that was drilled into, for as long as the selection lies inside it.
 * @param {Tree} tree @param {TreeNode | undefined} selected
 */
function shownRoot(tree, selected) {
  const drilled = tree.byId.get(route().params.root ?? "");
  if (!drilled) return tree.root;
  if (!selected || pathTo(selected).includes(drilled)) return drilled;
  adjust({ root: "" });
  return tree.root;
}

/** @param {TreeNode | undefined} root */
function mapTitle(root) {
  if (!root?.parent) return t("Map");
  const links = pathTo(root).map((node) => h("a", { href: hrefWith({ root: node.parent && node.id }) }, node.title));
  return h("span.crumbs", links);
}

/** @param {string} view @param {Tree | undefined} tree */
function mapTools(view, tree) {
  const openWork = tree?.root ? tree.root.bugs + tree.root.todos : 0;
  const cancelled = tree?.cancelled.length ?? 0;
  return [
    tree?.root && !tree.root.children.length && scanButton(),
    searchBox(),
    panelButton("work", [icon("bug"), t("Open work"), h("span.count", openWork)]),
    panelButton("cancelled", [t("Cancelled"), cancelled > 0 && h("span.count", cancelled)]),
    !pinnedId && viewSelect(view),
  ];
}

const searchText = () => route().params.q?.trim();

function searchBox() {
  const label = t("Search the map");
  return h("input.search", {
    type: "search",
    value: route().params.q ?? "",
    placeholder: label,
    "aria-label": label,
    maxlength: 200,
    oninput: (event) => adjust({ q: event.target.value }),
    onkeydown: leaveSearchBox,
  });
}

/** @param {KeyboardEvent} event */
function leaveSearchBox(event) {
  if (event.isComposing) return;
  const words = searchText();
  if (event.key === "Enter" && words) {
    goToBestHit(currentView(), words).catch(complain);
  } else if (event.key === "ArrowDown") {
    focus(".side-list a");
  } else if (event.key === "Escape") {
    adjust({ q: "" });
    focus(".canvas");
  }
}

/** @param {string} panel @param {Child} label */
function panelButton(panel, label) {
  const isOpen = route().params.panel === panel;
  const toggle = () => adjust({ panel: isOpen ? "" : panel, q: "" });
  return button(label, toggle, { "aria-pressed": isOpen && !searchText() });
}

/** @param {string} view */
function viewSelect(view) {
  /** @type {SelectOption[]} */
  const options = [["main", t("Main")]];
  for (const session of visibleSessions()) {
    if (session.view !== "main") options.push([session.view, session.name]);
  }
  return select(t("Whose map"), view, options, (chosen) => {
    location.hash = mapHref(chosen);
  });
}

/** @param {string} view @param {Tree} tree @param {TreeNode} root @param {TreeNode | undefined} selected */
function mapView(view, tree, root, selected) {
  const nodeId = route().params.node;
  const panel = sidePanel(view, tree);
  return [
    panel && h("aside.side-list", panel),
    canvas(view, tree, root, selected),
    nodeId && inspector({ view, nodeId }, tree),
  ];
}

/** @param {string} view @param {Tree} tree */
function sidePanel(view, tree) {
  const search = searchText();
  if (search) return searchPanel(view, search);
  const { panel } = route().params;
  if (!panel) return null;
  return panel === "work" ? workPanel(view) : cancelledPanel(view, tree);
}

/** @param {string} view */
const noMap = (view) => empty(
  t("There is no map yet"),
  t("Draw one from the project's folders, or start from a blank one."),
  controls(button(t("Start a blank map"), () => startMap(view, overview().data?.project ?? "Project")), scanButton()),
);

const scanButton = () => primaryButton(t("Scan the project"), scanProject);
