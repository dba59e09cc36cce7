// The Sessions page: each agent's conversation, by name.
import { compareWithMain, conflictCards } from "../cards/conflict.js";
import { publicationCard } from "../cards/publication.js";
import { post, url } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { allSessions, answersTo, visibleSessions } from "../core/project.js";
import { query } from "../core/query.js";
import { adjust, href, mapHref, pinnedId, route } from "../core/route.js";
import { linkButton, termSelect } from "../parts/controls.js";
import { grantView } from "../parts/grant.js";
import { box, boxOrNote, empty, entry, facts, header, loaded, section } from "../parts/layout.js";
import { noSessions, sessionNameRow, sessionRoleRow } from "../parts/session.js";
import { badge, note, pathList, termBadge, timeAgo, titleLink } from "../parts/text.js";

const roles = ["executor", "tester", "coordinator"];

export const sessionsPage = () => [header(t("Sessions"), null), loaded(allSessions(), listAndSession)];

function listAndSession() {
  const sessions = visibleSessions();
  if (!sessions.length) return noSessions();
  const { id, view } = route().params;
  const wanted = id ?? view?.replace(/^session:/, "");
  const current = wanted ? sessionOrSuccessor(sessions, wanted) : sessions[0];
  // Naming it in the address keeps a newcomer from taking its place under the buttons.
  if (!wanted) adjust({ id: sessions[0].id });
  const links = sessions.map((session) => sessionLink(session, session === current));
  return h("div.split",
    h("nav.side-list", { "aria-label": t("Sessions") }, links),
    h("div.page-body", { key: current?.id }, current ? h("div.column", sessionView(current)) : sessionIsGone()),
  );
}

/** @param {Session[]} sessions @param {string} id */
const sessionOrSuccessor = (sessions, id) =>
  sessions.find((session) => session.id === id) ?? sessions.find((session) => answersTo(session, id));

const sessionIsGone = () => empty(t("A former Session"), t("It is no longer listed. Choose another."));

/** @param {Session} session @param {boolean} isCurrent */
function sessionLink(session, isCurrent) {
  const { id, pendingSignals } = session;
  const signals = pendingSignals > 0 && badge(t("Signals: {count}", { count: pendingSignals }), "warn");
  return h("a.list-row", { key: id, href: href("sessions", { id }), "aria-current": isCurrent },
    sessionNameRow(session),
    sessionRoleRow(session, signals),
  );
}

/** @param {Session} session */
function sessionView(session) {
  const details = query(url("/api/session", { view: `session:${session.id}` }));
  return [
    titleRow(session),
    sessionFacts(session),
    planSection(session.plan),
    loaded(details, (data) => detailSections(session.view, data)),
  ];
}

/** @param {Session} session */
function titleRow({ id, view, label }) {
  const pinnedAddress = `${url("/", { session: id })}#/map`;
  return h("div.row.wrap",
    h("h2.title.grow.text", label),
    linkButton(t("Its map"), mapHref(view)),
    !pinnedId && linkButton(t("Pin in a new tab"), pinnedAddress, { target: "_blank" }),
  );
}

/** @param {Session} session */
function sessionFacts(session) {
  /** @param {string} role */
  const setRole = (role) => post("/api/role", { sessionId: session.id, role });
  return facts([
    [t("Role"), termSelect(t("Role"), session.role, roles, setRole)],
    [t("Host"), session.host],
    [t("Worktree"), h("code", session.worktree)],
    [t("Inbox"), session.inboxPending ? badge(t("Has changes to read"), "warn") : t("Up to date")],
    [t("May edit"), grantView(session)],
  ]);
}

/** @param {SessionPlan | null} plan */
const planSection = (plan) => section(t("Plan"), null, plan ? box(planEntry(plan)) : note(t("No plan is active.")));

/** @param {SessionPlan} plan */
function planEntry(plan) {
  return entry({
    key: "plan",
    heading: [h("span.strong.text", plan.summary), timeAgo(plan.started_at)],
    body: facts([[t("Scope"), pathList(plan.paths)], [t("Written"), pathList(plan.actual_paths)]]),
  });
}

/** @param {string} view @param {SessionDetails} details */
const detailSections = (view, { conflicts, signals, diff, publication }) => [
  conflictsSection(view, conflicts),
  signalsSection(signals),
  differencesSection(view, diff),
  publicationSection(view, publication),
];

/** @param {string} view @param {Conflict[]} conflicts */
function conflictsSection(view, conflicts) {
  if (!conflicts.length) return null;
  const cards = conflictCards(conflicts.map((conflict) => ({ ...conflict, view })));
  return section(t("Conflicts"), conflicts.length, box(cards));
}

/** @param {Signal[]} signals */
function signalsSection(signals) {
  const whenEmpty = t("Your prompts to this agent appear here, with what became of each.");
  return section(t("Signals"), signals.length, boxOrNote(signals.map(signalRow), whenEmpty));
}

/** @param {Signal} signal */
function signalRow(signal) {
  return h("div.line", { key: signal.id },
    h("span.grow.text", signal.preview),
    timeAgo(signal.created_at),
    termBadge(signal.kind || signal.status),
  );
}

/** @param {string} view @param {NodeDifference[]} differences */
function differencesSection(view, differences) {
  const entries = differences.map((difference) => differenceEntry(view, difference));
  return section(t("Differences from Main"), entries.length, boxOrNote(entries, t("Its map is the same as Main.")));
}

/** @param {string} view @param {NodeDifference} difference */
function differenceEntry(view, { id, title, type, fields }) {
  const isOnMap = type !== "deleted" && type !== "document";
  const isInBothMaps = type !== "created" && type !== "deleted";
  const changedFields = isInBothMaps ? Object.entries(fields ?? {}) : [];
  return entry({
    key: id,
    heading: [termBadge(type), isOnMap ? titleLink(title, mapHref(view, id)) : title],
    body: changedFields.map(([field, { before, after }]) => compareWithMain(field, before, after)),
  });
}

/** @param {string} view @param {Publication | null} publication */
function publicationSection(view, publication) {
  if (!publication || publication.status === "missing") return null;
  return section(t("Publication"), null, box(publicationCard({ ...publication, view })));
}
