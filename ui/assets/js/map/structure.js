// Adding, moving, cancelling, restoring and deleting nodes, and their flows.
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { adjust } from "../core/route.js";
import { word } from "../core/words.js";
import { ask, choice, labelled } from "../parts/dialog.js";
import { nodePicker } from "../parts/picker.js";
import { loaded, note } from "../parts/widgets.js";
import { editNode, editTree, newId } from "./edits.js";
import { chain, subtreeIds, treeOf } from "./tree.js";

/** @typedef {import("./tree.js").Branch} Branch */

/** @param {string} view @param {Branch} parent */
export function addChild(view, parent) {
  const id = newId("N");
  ask({
    title: t("Add a node under {title}", { title: parent.title }), confirm: t("Add"),
    body: () => [
      labelled(t("Title"), h("input", { name: "title", required: true, autocomplete: "off" })),
      labelled(t("Purpose"), h("textarea", { name: "purpose", rows: 2 })),
      labelled(t("Kind"), h("select", { name: "kind" }, ["module", "work"].map((kind) => h("option", { value: kind }, word(kind))))),
    ],
    submit: async (form) => {
      await editTree(view, (tree) => (tree.byId.has(id) ? [] : [{ type: "create", parentId: parent.id, node: { id, ...Object.fromEntries(form) } }]));
      adjust({ node: id });
    },
  });
}

/** @param {string} view @param {string} title */
export const startMap = (view, title) => editTree(view, () => [{ type: "initialize", project: title, node: { id: "T0", title, kind: "module" } }]);

/** @param {string} view @param {Branch} node */
export function moveNode(view, node) {
  const picker = nodePicker("radio", [node.parentId]);
  ask({
    title: t("Move {title} under…", { title: node.title }), confirm: t("Move"),
    body: () => [loaded(treeOf(view), (tree) => picker.view(tree.nodes.filter((other) => !chain(other).some((above) => above.id === node.id)))),
      choice(t("Put it first, not last"), { name: "first" })],
    submit: (form) => editTree(view, () => [{ type: "move", id: node.id, parentId: [...picker.chosen][0], order: form.has("first") ? 0 : undefined }]),
  });
}

/** @param {string} view @param {Branch} node */
export const cancelNode = (view, node) => ask({
  title: t("Cancel {title}?", { title: node.title }), confirm: t("Cancel node"), danger: true,
  body: () => [note(t("It leaves the map and owns no files. You can restore it from Cancelled.")),
    node.children.length > 0 && choice(t("Keep its children, one level up"), { name: "keep" })],
  submit: async (form) => {
    await editTree(view, (tree) => [
      ...(form.has("keep") ? tree.byId.get(node.id)?.children ?? [] : []).map((child) => ({ type: "move", id: child.id, parentId: node.parentId })),
      { type: "update", id: node.id, fields: { proposal: "cancelled" } },
    ]);
    adjust({ node: node.parentId });
  },
});

/** @param {Target} target */
export const restoreNode = (target) => editNode(target, () => ({ proposal: "accepted", isNew: false }));

/** @param {string} view @param {{ id: string, title: string }} node */
export const deleteNode = (view, { id, title }) => ask({
  title: t("Delete {title} for good?", { title }), confirm: t("Delete"), danger: true,
  body: () => note(t("Its children, memories, bugs and flows go with it. This cannot be undone.")),
  submit: async () => {
    await editTree(view, (tree) => {
      const gone = new Set(subtreeIds(tree, id)), flows = tree.flows.filter((flow) => !gone.has(flow.from) && !gone.has(flow.to));
      return [{ type: "delete", id }, ...(flows.length < tree.flows.length ? [{ type: "document", fields: { flows } }] : [])];
    });
    adjust({ node: "" });
  },
});

/** @param {Target} target */
export function addFlow({ view, nodeId }) {
  const picker = nodePicker("radio");
  ask({
    title: t("Add a flow to…"), confirm: t("Add"), ready: () => picker.chosen.size > 0,
    body: () => [loaded(treeOf(view), (tree) => picker.view(tree.nodes.filter((node) => node.id !== nodeId))), labelled(t("What flows"), h("input", { name: "label", autocomplete: "off" }))],
    submit: (form) => editTree(view, () => [{ type: "relation", action: "create", fields: { from: nodeId, to: [...picker.chosen][0], label: form.get("label") } }]),
  });
}

/** Imported flows may have no ID, so this rewrites the list. @param {string} view @param {Flow} flow */
export const removeFlow = (view, flow) =>
  editTree(view, (tree) => [{ type: "document", fields: { flows: tree.flows.filter((other) => JSON.stringify(other) !== JSON.stringify(flow)) } }]);
