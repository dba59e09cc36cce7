// A field that two maps have changed differently: a Session's and Main, or Main and the remote's.
import { post, url } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { mapHref } from "../core/route.js";
import { word } from "../core/terms.js";
import { compareField } from "../parts/compare.js";
import { button } from "../parts/controls.js";
import { entry } from "../parts/layout.js";
import { badge, titleLink } from "../parts/text.js";

/**
 * The server settles all of a node's conflicts together, so they share a card.
 * @param {Conflict[]} conflicts
 */
export function conflictCards(conflicts) {
  const byNode = Map.groupBy(conflicts, ({ view, nodeId }) => `${view} ${nodeId}`);
  return [...byNode].map(([key, ofNode]) => conflictCard(key, ofNode));
}

/** @param {string} key @param {Conflict[]} conflicts of one node */
function conflictCard(key, conflicts) {
  const { view, nodeId, title, label } = conflicts[0];
  /** @param {"main" | "session"} side */
  const keep = (side) => post(url("/api/resolve", { view }), { take: side, nodes: [nodeId] });
  return entry({
    key,
    heading: [titleLink(title, mapHref(view, nodeId)), label && badge(label)],
    body: conflicts.map(({ field, main, session }) => compareWithMain(field, main, session)),
    buttons: [button(t("Keep Main's"), () => keep("main")), button(t("Keep the Session's"), () => keep("session"))],
  });
}

/** @param {string} field @param {Value} inMain @param {Value} inSession */
export const compareWithMain = (field, inMain, inSession) =>
  compareField(word(field), [t("Main"), inMain], [t("Session"), inSession]);

/**
 * A sync settles all its conflicts for one side, so they share a card.
 * @param {SyncConflict[]} conflicts
 */
export function syncConflictCard(conflicts) {
  /** @param {"local" | "remote"} side */
  const keep = (side) => post("/api/sync", { take: side });
  return entry({
    key: "sync",
    heading: h("span.strong", t("Main differs from the remote")),
    body: conflicts.map(compareWithRemote),
    buttons: [button(t("Keep local"), () => keep("local")), button(t("Take remote"), () => keep("remote"))],
  });
}

/** @param {SyncConflict} conflict */
const compareWithRemote = ({ title, field, local, remote }) =>
  compareField(`${title} · ${word(field)}`, [t("Local"), local], [t("Remote"), remote]);
