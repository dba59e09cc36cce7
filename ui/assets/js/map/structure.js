// Adding, moving, cancelling, restoring and deleting nodes, and their flows.
import { Refusal, post } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { adjust } from "../core/route.js";
import { word } from "../core/terms.js";
import { choice, labelled } from "../parts/controls.js";
import { ask } from "../parts/dialog.js";
import { box, loaded } from "../parts/layout.js";
import { NodePicker } from "../parts/picker.js";
import { note } from "../parts/text.js";
import { notify } from "../parts/toast.js";
import { editNode, editTree } from "./edits.js";
import { pathTo, readTree, subtree, treeOf } from "./tree.js";
import { randomDigits } from "./values.js";

/** @import { Tree, TreeNode } from "./tree.js" */

export const nodeKinds = ["module", "work"];

/** @param {string} view @param {string} title */
export const startMap = (view, title) =>
  editTree(view, () => [{ type: "initialize", project: title, node: { id: "T0", title, kind: "module" } }]);

export async function scanProject() {
  const { modules } = await post("/api/scan", {});
  notify(modules ? t("Modules found: {count}", { count: modules }) : t("No folder of source is left to add."));
}

/** @param {string} view @param {TreeNode} parent */
export function askToAddChild(view, parent) {
  const id = `N${randomDigits()}`; // chosen here, so that a second try after a lost answer adds no second node
  ask({
    title: t("Add a node under {title}", { title: parent.title }),
    confirm: t("Add"),
    body: newNodeForm,
    submit: async (form) => {
      const create = { type: "create", parentId: parent.id, node: { id, ...Object.fromEntries(form) } };
      await editTree(view, (tree) => (tree.byId.has(id) ? [] : [create]));
      adjust({ node: id });
    },
  });
}

function newNodeForm() {
  const kindOptions = nodeKinds.map((kind) => h("option", { value: kind }, word(kind)));
  return [
    labelled(t("Title"), h("input", { name: "title", required: true, autocomplete: "off" })),
    labelled(t("Purpose"), h("textarea", { name: "purpose", rows: 2 })),
    labelled(t("Kind"), h("select", { name: "kind" }, kindOptions)),
  ];
}

/** @param {string} view @param {TreeNode} node */
export function askToMove(view, node) {
  const picker = new NodePicker("radio", [node.parentId]);
  /** @param {TreeNode} other */
  const isOutside = (other) => !pathTo(other).some((above) => above.id === node.id);
  ask({
    title: t("Move {title} under…", { title: node.title }),
    confirm: t("Move"),
    body: () => [
      loaded(treeOf(view), (tree) => picker.view(tree.nodes.filter(isOutside))),
      choice(t("Put it first, not last"), { name: "first" }),
    ],
    submit: (form) => {
      const [parentId] = picker.chosen;
      const order = form.has("first") ? 0 : undefined;
      return editTree(view, () => [{ type: "move", id: node.id, parentId, order }]);
    },
  });
}

/** @param {string} view @param {TreeNode} node */
export function askToCancel(view, node) {
  ask({
    title: t("Cancel {title}?", { title: node.title }),
    confirm: t("Cancel node"),
    danger: true,
    body: () => [
      note(t("It leaves the map and owns no files. You can restore it from Cancelled.")),
      node.children.length > 0 && choice(t("Keep its children, one level up"), { name: "keep" }),
    ],
    submit: async (form) => {
      await editTree(view, (tree) => cancelOperations(tree, node, form.has("keep")));
      adjust({ node: node.parentId });
    },
  });
}

/** @param {Tree} tree @param {TreeNode} node @param {boolean} keepChildren @returns {Operation[]} */
function cancelOperations(tree, { id, parentId }, keepChildren) {
  const cancel = { type: "update", id, fields: { proposal: "cancelled" } };
  if (!keepChildren) return [cancel];
  const children = tree.byId.get(id)?.children ?? [];
  const moves = children.map((child) => ({ type: "move", id: child.id, parentId }));
  return [...moves, cancel];
}

/** @param {Target} target */
export const restoreNode = (target) => editNode(target, () => ({ proposal: "accepted", isNew: false }));

/** @param {string} view @param {{ id: string, title: string }} node */
export async function askToDelete(view, { id, title }) {
  const shown = subtree(await readTree(view, treeOf(view).data), id);
  const below = shown.slice(1).map((node) => h("div.line.text", node.title));
  ask({
    title: t("Delete {title} for good?", { title }),
    confirm: t("Delete"),
    danger: true,
    body: () => [
      note(t("Its children, memories, bugs and flows go with it. This cannot be undone.")),
      below.length > 0 && box(below),
    ],
    submit: async () => {
      await editTree(view, (tree) => deleteOperations(tree, id, shown));
      adjust({ node: "" });
    },
  });
}

/** @param {Tree} tree @param {string} id @param {OutlineNode[]} shown @returns {Operation[]} */
function deleteOperations(tree, id, shown) {
  const going = subtree(tree, id);
  const shownIds = new Set(shown.map((node) => node.id));
  if (going[0]?.proposal !== "cancelled" || going.some((node) => !shownIds.has(node.id))) {
    throw new Refusal("VERSION_CONFLICT", t("This changed while you were looking at it."));
  }
  const deletion = { type: "delete", id };
  const goneIds = new Set(going.map((node) => node.id));
  const remainingFlows = tree.flows.filter((flow) => !goneIds.has(flow.from) && !goneIds.has(flow.to));
  if (remainingFlows.length === tree.flows.length) return [deletion];
  return [deletion, setFlows(remainingFlows)];
}

/** @param {Flow[]} flows @returns {Operation} */
const setFlows = (flows) => ({ type: "document", fields: { flows } });

/** @param {Target} target */
export function askToAddFlow({ view, nodeId }) {
  const picker = new NodePicker("radio");
  ask({
    title: t("Add a flow to…"),
    confirm: t("Add"),
    ready: () => picker.chosen.size > 0,
    body: () => [
      loaded(treeOf(view), (tree) => picker.view(tree.nodes.filter((node) => node.id !== nodeId))),
      labelled(t("What flows"), h("input", { name: "label", autocomplete: "off" })),
    ],
    submit: (form) => {
      const [to] = picker.chosen;
      const fields = { from: nodeId, to, label: form.get("label") };
      return editTree(view, () => [{ type: "relation", action: "create", fields }]);
    },
  });
}

/**
 * Imported flows may have no ID, so this rewrites the list.
 * @param {string} view @param {Flow} flow
 */
export function removeFlow(view, flow) {
  const unwanted = JSON.stringify(flow);
  return editTree(view, (tree) => [setFlows(tree.flows.filter((other) => JSON.stringify(other) !== unwanted))]);
}
