// The lists beside the canvas: search results, open work, and cancelled nodes.
import { get, url } from "../core/api.js";
import { focus, h } from "../core/dom.js";
import { asText } from "../core/format.js";
import { t } from "../core/i18n.js";
import { query } from "../core/query.js";
import { adjust, hrefWith, route } from "../core/route.js";
import { word } from "../core/terms.js";
import { button, controls, growingList } from "../parts/controls.js";
import { tintedIcon } from "../parts/icons.js";
import { empty, loaded } from "../parts/layout.js";
import { note } from "../parts/text.js";
import { assigneeBadges } from "./items.js";
import { askToDelete, restoreNode } from "./structure.js";

/** @import { Tree } from "./tree.js" */

const maxListed = 300;
const hitsPerStep = 50;

/** @param {string} nodeId */
function goToNode(nodeId) {
  adjust({ node: nodeId });
  focus(".canvas");
}

/** @param {string} nodeId @param {...Child} children */
function nodeRow(nodeId, ...children) {
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    const row = /** @type {HTMLElement} */ (event.target);
    const neighbour = { ArrowDown: row.nextElementSibling, ArrowUp: row.previousElementSibling }[event.key];
    if (event.key === "Enter") goToNode(nodeId);
    else if (neighbour instanceof HTMLElement) neighbour.focus();
    else return;
    event.preventDefault();
  };
  const props = { href: hrefWith({ node: nodeId }), "aria-current": route().params.node === nodeId, onkeydown };
  return h("a.list-row", props, children);
}

/**
 * @template T
 * @param {T[]} values @param {(value: T) => Child} row
 */
function firstRows(values, row) {
  const unlisted = values.length - maxListed;
  return [
    values.slice(0, maxListed).map(row),
    unlisted > 0 && note(t("{count} more. Search to find one.", { count: unlisted })),
  ];
}

/** @param {string} view @param {string} words */
export function searchPanel(view, words) {
  const { limit, moreButton } = growingList(`search ${words}`, hitsPerStep);
  return loaded(query(url("/api/search", { view, q: words, limit })), (answer) => searchResults(answer, moreButton));
}

/**
 * Asks for itself, since the list may still be that of the words before.
 * @param {string} view @param {string} words
 */
export async function goToBestHit(view, words) {
  /** @type {{ results: SearchHit[] }} */
  const { results } = await get(url("/api/search", { view, q: words, limit: 1 }));
  if (results.length) goToNode(results[0].nodeId);
}

/** @param {{ results: SearchHit[], more: boolean }} answer @param {Child} moreButton */
function searchResults({ results, more }, moreButton) {
  const rest = more && h("div.list-row", note(t("These are the best {count}.", { count: results.length })), moreButton);
  if (results.length) return [results.map(hitRow), rest];
  return empty(
    t("Nothing matches."),
    t("Search finds the beginnings of words in titles, purposes, memories, bugs and TODOs."),
  );
}

/** @param {SearchHit} hit */
const hitRow = (hit) => nodeRow(hit.nodeId,
  h("div.row", h("span.strong.grow.clip", hit.title), h("span.muted", word(hit.in))),
  h("div.muted.clamp", excerpt(hit)),
);

/**
 * A hit's text has all that was searched, with the title and the ID among it.
 * @param {SearchHit} hit
 */
const excerpt = ({ text, title, nodeId, itemId }) =>
  text.split(" · ").filter((part) => ![title, nodeId, itemId].includes(part)).join(" · ");

/** @param {string} view */
export const workPanel = (view) => loaded(query(url("/api/work", { view })), workList);

/** @param {{ items: WorkItem[] }} answer */
function workList({ items }) {
  if (!items.length) return empty(t("No open bugs or TODOs"), t("Select a node to report one."));
  const bugsFirst = items.toSorted((a, b) => a.kind.localeCompare(b.kind));
  return firstRows(bugsFirst, workRow);
}

/** @param {WorkItem} work */
function workRow({ nodeId, nodeTitle, kind, item }) {
  const mark = kind === "bug" ? tintedIcon("bug", "bad") : tintedIcon("todo", "plain");
  return nodeRow(nodeId,
    h("div.row", mark, h("span.grow.clamp", asText(item.title ?? item.text))),
    h("div.row", h("span.muted.grow.clip", nodeTitle || t("On no node")), assigneeBadges(item)),
  );
}

/** @param {string} view @param {Tree} tree */
export function cancelledPanel(view, { cancelled }) {
  if (cancelled.length) return firstRows(cancelled, (node) => cancelledRow(view, node));
  return empty(
    t("Nothing is cancelled"),
    t("A node that you cancel or reject waits here until you restore or delete it."),
  );
}

/** @param {string} view @param {OutlineNode} node */
function cancelledRow(view, node) {
  return h("div.list-row", { key: node.id },
    h("a.strong.clamp", { href: hrefWith({ node: node.id }) }, node.title),
    controls(
      button(t("Delete"), () => askToDelete(view, node)),
      button(t("Restore"), () => restoreNode({ view, nodeId: node.id })),
    ),
  );
}
