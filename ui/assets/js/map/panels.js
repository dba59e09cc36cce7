// The lists beside the canvas: search results, open work, and cancelled nodes.
import { url } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { query } from "../core/query.js";
import { hrefWith, route } from "../core/route.js";
import { plain, word } from "../core/words.js";
import { icon } from "../parts/icons.js";
import { button, empty, loaded, note } from "../parts/widgets.js";
import { assignees } from "./items.js";
import { deleteNode, restoreNode } from "./structure.js";

const listed = 300;

/** @param {string} nodeId @param {...Child} children */
const row = (nodeId, ...children) => h("a.list-row", { href: hrefWith({ node: nodeId }), "aria-current": route().params.node === nodeId }, children);

/** @template T @param {T[]} values @param {(value: T) => Child} view */
const capped = (values, view) => [values.slice(0, listed).map(view), values.length > listed && note(t("{count} more. Search to find one.", { count: values.length - listed }))];

/** @param {string} view @param {string} q */
export const searchPanel = (view, q) => loaded(query(url("/api/search", { view, q })), (/** @type {{ results: Hit[] }} */ { results }) => (results.length
  ? results.map((hit) => row(hit.nodeId, h("div.row", h("span.strong.grow.clip", hit.title), h("span.muted", word(hit.in))), h("div.muted.clamp", hit.text)))
  : empty(t("Nothing matches."), t("Search finds the beginnings of words in titles, purposes, memories, bugs and TODOs."))));

/** @param {string} view */
export const workPanel = (view) => loaded(query(url("/api/work", { view })), (/** @type {{ items: Work[] }} */ { items }) => (items.length
  ? capped(items.toSorted((a, b) => a.kind.localeCompare(b.kind)), ({ nodeId, nodeTitle, kind, item }) => row(nodeId === "$" ? "" : nodeId,
    h("div.row", h("span.tinted", { "data-tone": kind === "bug" ? "bad" : "plain" }, icon(kind === "bug" ? "bug" : "todo")), h("span.grow.clamp", plain(item.title ?? item.text))),
    h("div.row", h("span.muted.grow.clip", nodeTitle || t("On no node")), assignees(item))))
  : empty(t("No open bugs or TODOs"), t("Select a node to report one."))));

/** @param {string} view @param {import("./tree.js").Tree} tree */
export const cancelledPanel = (view, tree) => (tree.cancelled.length
  ? capped(tree.cancelled, (node) => h("div.list-row", { key: node.id }, h("a.strong.clamp", { href: hrefWith({ node: node.id }) }, node.title),
    h("div.controls", button(t("Delete"), () => deleteNode(view, node)), button(t("Restore"), () => restoreNode({ view, nodeId: node.id })))))
  : empty(t("Nothing is cancelled"), t("A node that you cancel or reject waits here until you restore or delete it.")));
