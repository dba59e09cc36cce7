// The Map page.
import { focus, h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { currentView, overview, sessions } from "../core/project.js";
import { adjust, href, hrefWith, pinnedId, route } from "../core/route.js";
import { canvas } from "../map/canvas.js";
import { inspector } from "../map/inspector.js";
import { cancelledPanel, searchPanel, workPanel } from "../map/panels.js";
import { startMap } from "../map/structure.js";
import { chain, treeOf } from "../map/tree.js";
import { icon } from "../parts/icons.js";
import { button, empty, header, loaded, primary, select } from "../parts/widgets.js";

export function mapPage() {
  const view = currentView(), { params } = route(), outline = treeOf(view), tree = outline.data;
  const selected = tree?.byId.get(params.node ?? ""), drilled = tree?.byId.get(params.root ?? "");
  const root = drilled && (!selected || chain(selected).includes(drilled)) ? drilled : tree?.root;
  if (drilled && root !== drilled) adjust({ root: "" }); // the selection lies outside it
  const search = params.q?.trim();
  /** @param {string} name @param {Child} label */
  const toggle = (name, label) => button(label, () => adjust({ panel: params.panel === name ? "" : name, q: "" }), { "aria-pressed": params.panel === name && !search });
  const title = root?.parent ? h("span.crumbs", chain(root).map((node) => h("a", { href: hrefWith({ root: node.parent && node.id }) }, node.title))) : t("Map");
  return [
    header(title, [
      searchBox(params.q ?? ""),
      toggle("work", [icon("bug"), t("Open work"), h("span.count", tree?.root ? tree.root.bugs + tree.root.todos : 0)]),
      toggle("cancelled", [t("Cancelled"), !!tree?.cancelled.length && h("span.count", tree.cancelled.length)]),
      !pinnedId && select(t("Whose map"), view, [["main", t("Main")], ...sessions().filter((session) => session.view !== "main").map((session) => /** @type {[string, string]} */ ([session.view, session.label]))],
        (chosen) => { location.hash = href("map", { view: chosen === "main" ? "" : chosen }); }),
    ]),
    h("div.map", loaded(outline, (shown) => (root ? [
      (search || params.panel) && h("aside.side-list", search ? searchPanel(view, search) : params.panel === "work" ? workPanel(view) : cancelledPanel(view, shown)),
      canvas(view, shown, root, selected),
      params.node && inspector({ view, nodeId: params.node }, shown),
    ] : empty(t("There is no map yet"), t("Run `comet init` to draw one from the repository's folders, or start from a blank one."),
      primary(t("Start a blank map"), () => startMap(view, overview().data?.project ?? "Project")))))),
  ];
}

/** @param {string} value */
const searchBox = (value) => h("input.search", {
  type: "search", value, placeholder: t("Search the map"), "aria-label": t("Search the map"), maxlength: 200,
  oninput: (/** @type {any} */ event) => adjust({ q: event.target.value }),
  onkeydown: (/** @type {KeyboardEvent} */ event) => {
    if (event.isComposing) return;
    if (event.key === "Enter" || event.key === "ArrowDown") focus(".side-list a");
    if (event.key === "Escape") { adjust({ q: "" }); focus(".canvas"); }
  },
});
