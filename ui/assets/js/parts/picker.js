// Chooses nodes from a map of any size.
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { choice } from "./controls.js";
import { aside, note } from "./text.js";

/** @import { TreeNode } from "../map/tree.js" */

const maxListed = 100;
const maxIndentedDepth = 8;
const indentPixels = 16;

export class NodePicker {
  #type;
  #filter = "";

  /** @param {"radio" | "checkbox"} type @param {Iterable<string>} [initial] */
  constructor(type, initial = []) {
    this.#type = type;
    /** The IDs of the chosen nodes. */
    this.chosen = new Set(initial);
  }

  /** @param {TreeNode[]} nodes */
  view(nodes) {
    const wanted = this.#filter.trim().toLowerCase();
    const found = nodes.filter((node) => node.title.toLowerCase().includes(wanted));
    const unlisted = found.length - maxListed;
    return [
      this.#filterBox(),
      h("div.picker", found.slice(0, maxListed).map((node) => this.#row(node))),
      !found.length && note(t("Nothing matches.")),
      unlisted > 0 && note(t("{count} more. Type to narrow the list.", { count: unlisted })),
    ];
  }

  #filterBox() {
    const label = t("Filter nodes");
    /** @param {FieldEvent} event */
    const oninput = (event) => {
      this.#filter = event.target.value;
    };
    return h("input", { type: "search", placeholder: label, "aria-label": label, oninput });
  }

  /**
   * A filtered list is flat, so it names each node's parent instead.
   * @param {TreeNode} node
   */
  #row(node) {
    const indent = this.#filter ? 0 : Math.min(node.depth, maxIndentedDepth) * indentPixels;
    const label = [node.title, this.#filter && node.parent && aside(node.parent.title)];
    const onchange = () => this.#toggle(node.id);
    return h("div", { key: node.id, style: { "padding-left": `${indent}px` } },
      choice(label, { type: this.#type, name: "node", checked: this.chosen.has(node.id), onchange }),
    );
  }

  /** @param {string} id */
  #toggle(id) {
    if (this.#type === "radio") this.chosen.clear();
    if (this.chosen.has(id)) this.chosen.delete(id);
    else this.chosen.add(id);
  }
}
