// The Sessions page: each agent's conversation, by name.
import { post, url } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { allSessions, sessions } from "../core/project.js";
import { query } from "../core/query.js";
import { adjust, href, nodeHref, pinnedId, route } from "../core/route.js";
import { word } from "../core/words.js";
import { treeOf } from "../map/tree.js";
import { compare } from "../parts/compare.js";
import { conflictEntries, entry, publicationEntry } from "../parts/decisions.js";
import { ask } from "../parts/dialog.js";
import { nodePicker } from "../parts/picker.js";
import { badge, button, dot, empty, facts, header, loaded, note, paths, section, termBadge, termSelect, when } from "../parts/widgets.js";

/** @param {Session} session */
export const presence = (session) => dot(session.live ? "good" : "plain", session.live ? t("Live") : t("Ended"));

export function sessionsPage() {
  const list = sessions(), { id, view } = route().params;
  const current = list.find((session) => session.id === id || session.view === view) ?? list[0];
  // Naming it in the address keeps a newcomer from taking its place under the buttons.
  if (current && !id && !view) adjust({ id: current.id });
  return [header(t("Sessions"), null), loaded(allSessions(), () => (current
    ? h("div.split",
      h("nav.side-list", { "aria-label": t("Sessions") }, list.map((session) => h("a.list-row", { key: session.id, href: href("sessions", { id: session.id }), "aria-current": session === current },
        h("div.row", presence(session), h("span.strong.grow.clip", session.label)),
        h("div.row", termBadge(session.role), session.pendingSignals > 0 && badge(t("Signals: {count}", { count: session.pendingSignals }), "warn"), h("span.grow"), when(session.seenAt))))),
      h("div.page-body", { key: current.id }, h("div.column", sessionView(current))))
    : empty(t("No Session yet"), t("Run `comet init`, then start Claude Code, Codex or Cursor in this project. Each conversation appears here."))))];
}

/** @param {Session} session */
const sessionView = (session) => [
  h("div.row.wrap", h("h2.title.grow.text", session.label), h("a.button", { href: nodeHref(session.view, "") }, t("Its map")),
    !pinnedId && h("a.button", { href: `${url("/", { session: session.id })}#/map`, target: "_blank" }, t("Pin in a new tab"))),
  facts([
    [t("Role"), termSelect(t("Role"), session.role, ["executor", "tester", "coordinator"], (role) => post("/api/role", { sessionId: session.id, role }))],
    [t("Host"), { claude: "Claude Code", codex: "Codex", cursor: "Cursor" }[session.platform]], [t("Worktree"), h("code", session.worktree)],
    [t("Inbox"), session.inboxPending ? badge(t("Has changes to read"), "warn") : t("Up to date")],
    [t("May edit"), grantView(session)],
  ]),
  section(t("Plan"), null, session.plan
    ? h("div.box", entry("plan", [h("span.strong.text", session.plan.summary), when(session.plan.started_at)], null,
      facts([[t("Scope"), paths(session.plan.paths)], [t("Written"), paths(session.plan.actual_paths)]])))
    : note(t("No plan is active."))),
  loaded(query(url("/api/session", { view: `session:${session.id}` })), (detail) => detailView(session, detail)),
];

/** @param {Session} session */
function grantView(session) {
  const all = session.grant === "all", nodes = Array.isArray(session.grant) ? session.grant : [];
  const grant = (/** @type {object} */ change) => post("/api/access", { sessionId: session.id, ...change });
  const narrow = () => {
    const picker = nodePicker("checkbox", nodes);
    ask({
      title: t("Nodes that {label} may edit", { label: session.label }), confirm: t("Grant"), ready: () => picker.chosen.size > 0,
      body: () => [note(t("A node's grant covers neither its parent nor its children.")), loaded(treeOf(session.view), (tree) => picker.view(tree.nodes))],
      submit: () => grant({ nodes: [...picker.chosen] }),
    });
  };
  return h("div.stack",
    h("div.row.wrap", all ? t("The whole map") : nodes.length ? nodes.map((id) => badge(treeOf(session.view).data?.byId.get(id)?.title ?? "…")) : badge(t("Nothing"), "bad")),
    h("div.row.wrap", button(t("Choose nodes"), narrow), !all && button(t("Restore full access"), () => grant({ mode: "all" })),
      (all || nodes.length > 0) && button(t("Revoke"), () => grant({ mode: "none" }))));
}

/** @param {Session} session @param {SessionDetail} detail */
const detailView = ({ view }, { signals, diff, conflicts, publication }) => [
  conflicts.length > 0 && section(t("Conflicts"), conflicts.length, h("div.box", conflictEntries(conflicts.map((conflict) => ({ ...conflict, view }))))),
  section(t("Signals"), signals.length, signals.length
    ? h("div.box", signals.map((signal) => h("div.line", { key: signal.id }, h("span.grow.text", signal.preview), when(signal.created_at), termBadge(signal.kind || signal.status))))
    : note(t("Your prompts to this agent appear here, with what became of each."))),
  section(t("Differences from Main"), diff.length, diff.length
    ? h("div.box", diff.map(({ id, title, type, fields }) => entry(id, [termBadge(type), type === "deleted" || type === "document" ? title : h("a.strong", { href: nodeHref(view, id) }, title)], null,
      type !== "created" && type !== "deleted" && Object.entries(fields ?? {}).map(([name, { before, after }]) => [h("p.muted", word(name)), compare([t("Main"), before], [t("Session"), after])]))))
    : note(t("Its map is the same as Main."))),
  publication && publication.status !== "missing" && section(t("Publication"), null, h("div.box", publicationEntry({ ...publication, view }))),
];
