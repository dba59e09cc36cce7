// A Session's grant: the nodes that it may edit, and the buttons that narrow, restore or revoke it.
import { post } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { treeOf } from "../map/tree.js";
import { button } from "./controls.js";
import { ask } from "./dialog.js";
import { loaded } from "./layout.js";
import { NodePicker } from "./picker.js";
import { badge, note } from "./text.js";

/** @param {Session} session */
export const grantView = (session) =>
  h("div.stack", h("div.row.wrap", grantSummary(session)), h("div.row.wrap", grantButtons(session)));

/** @param {Session} session */
const grantedIds = ({ grant }) => (Array.isArray(grant) ? grant : []);

/** @param {Session} session @param {{ mode: "all" | "none" } | { nodes: string[] }} grant */
const setGrant = (session, grant) => post("/api/access", { sessionId: session.id, ...grant });

/** @param {Session} session */
function grantSummary(session) {
  if (session.grant === "all") return t("The whole map");
  const ids = grantedIds(session);
  if (!ids.length) return badge(t("Nothing"), "bad");
  const tree = treeOf(session.view).data;
  return ids.map((id) => badge(tree?.byId.get(id)?.title ?? "…"));
}

/** @param {Session} session */
function grantButtons(session) {
  const hasAll = session.grant === "all";
  const hasAny = hasAll || grantedIds(session).length > 0;
  return [
    button(t("Choose nodes"), () => chooseNodes(session)),
    !hasAll && button(t("Restore full access"), () => setGrant(session, { mode: "all" })),
    hasAny && button(t("Revoke"), () => setGrant(session, { mode: "none" })),
  ];
}

/** @param {Session} session */
function chooseNodes(session) {
  const picker = new NodePicker("checkbox", grantedIds(session));
  ask({
    title: t("Nodes that {label} may edit", { label: session.name }),
    confirm: t("Grant"),
    ready: () => picker.chosen.size > 0,
    body: () => [
      note(t("A node's grant covers neither its parent nor its children.")),
      loaded(treeOf(session.view), (tree) => picker.view(tree.nodes)),
    ],
    submit: () => setGrant(session, { nodes: [...picker.chosen] }),
  });
}
