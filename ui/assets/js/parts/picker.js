// Chooses nodes from a map of any size.
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { choice } from "./dialog.js";
import { note } from "./widgets.js";

const listed = 100;

/** @param {"radio" | "checkbox"} type @param {Iterable<string>} [initial] */
export function nodePicker(type, initial = []) {
  const chosen = new Set(initial);
  let filter = "";
  /** @param {string} id */
  const toggle = (id) => {
    if (type === "radio") chosen.clear();
    if (!chosen.delete(id)) chosen.add(id);
  };
  /** @param {import("../map/tree.js").Branch[]} nodes */
  const view = (nodes) => {
    const found = nodes.filter((node) => node.title.toLowerCase().includes(filter.trim().toLowerCase()));
    return [
      h("input", { type: "search", placeholder: t("Filter nodes"), "aria-label": t("Filter nodes"), oninput: (/** @type {any} */ event) => { filter = event.target.value; } }),
      h("div.picker", found.slice(0, listed).map((node) => h("div", { key: node.id, style: { "padding-left": `${filter ? 0 : Math.min(node.depth, 8) * 16}px` } },
        choice([node.title, filter && node.parent && h("span.muted", " · ", node.parent.title)], { type, name: "node", checked: chosen.has(node.id), onchange: () => toggle(node.id) })))),
      !found.length && note(t("Nothing matches.")),
      found.length > listed && note(t("{count} more. Type to narrow the list.", { count: found.length - listed })),
    ];
  };
  return { chosen, view };
}
