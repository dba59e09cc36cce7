// The Sessions page: each agent's conversation, by name.
import { compareWithMain } from "../cards/conflict.js";
import { cardRows } from "../cards/index.js";
import { post, url } from "../core/api.js";
import { h } from "../core/dom.js";
import { commandLine } from "../core/format.js";
import { t } from "../core/i18n.js";
import { allSessions, answersTo, remoteSessions, visibleSessions, waitingCards } from "../core/project.js";
import { query } from "../core/query.js";
import { adjust, href, mapHref, pinnedId, route } from "../core/route.js";
import { clonesSection } from "../parts/clones.js";
import { button, labelled, linkButton, termSelect } from "../parts/controls.js";
import { ask } from "../parts/dialog.js";
import { grantView } from "../parts/grant.js";
import { box, boxOrNote, empty, entry, facts, header, loaded, section } from "../parts/layout.js";
import { assignmentOf, changeProgress, checkOf, noSessions, presence, sessionName } from "../parts/session.js";
import { aside, badge, dot, gitBranch, note, pathList, termBadge, timeAgo, titleLink } from "../parts/text.js";

/** @import { Query } from "../core/query.js" */

const roles = ["executor", "tester", "coordinator"];

export const sessionsPage = () => [header(t("Sessions"), null), loaded(allSessions(), listAndSession)];

function listAndSession() {
  const sessions = visibleSessions();
  if (!sessions.length) {
    const elsewhere = clonesSection();
    return elsewhere ? h("div.page-body", h("div.column", elsewhere)) : noSessions();
  }
  const { id, view } = route().params;
  const wanted = id ?? view?.replace(/^session:/, "");
  const current = wanted ? sessionOrSuccessor(sessions, wanted) : sessions[0];
  // Naming it in the address keeps a newcomer from taking its place under the buttons.
  if (!wanted) adjust({ id: sessions[0].id });
  const links = sessions.map((session) => sessionLink(session, session === current));
  const hasRemote = remoteSessions().length > 0;
  return h("div.split",
    h("nav.side-list.session-list", { "aria-label": t("Sessions") }, links, hasRemote && clonesLink()),
    h("div.page-body", { key: current?.id }, current ? h("div.column", sessionView(current)) : sessionIsGone()),
  );
}

/** @param {Session[]} sessions @param {string} id */
const sessionOrSuccessor = (sessions, id) =>
  sessions.find((session) => session.id === id) ?? sessions.find((session) => answersTo(session, id));

const clonesLink = () => h("a.list-row.muted", { href: href("team") }, t("In other clones"));

const sessionIsGone = () => empty(t("A former Session"), t("It is no longer listed. Choose another."));

/** @param {Session} session @param {boolean} isCurrent */
function sessionLink(session, isCurrent) {
  const { id, name, change, plan, branch, seenAt } = session;
  const work = [assignmentOf(session)?.title, change?.name, plan?.summary].find((title) => title && title !== name);
  return h("a.list-row.session-link", { key: id, href: href("sessions", { id }), "aria-current": isCurrent },
    h("div.row", sessionName(session)),
    h("div.row.muted", h("span.grow.clip", work ?? branch), timeAgo(seenAt)),
  );
}

/** @param {Session} session */
function sessionView(session) {
  const { view, plan } = session;
  /** @type {Query<SessionDetails>} */
  const details = query(url("/api/session", { view }));
  return [
    titleRow(session),
    facts([...workFacts(session), ...sessionFacts(session)]),
    cardsSection(session),
    plan && section(t("Plan"), null, box(planEntry(plan))),
    loaded(details, ({ signals, diff }) => [signalsSection(signals), differencesSection(view, diff)]),
  ];
}

/** @param {Session} session */
function titleRow(session) {
  const pinnedAddress = `${url("/", { session: session.id })}#/map`;
  return h("div.row.wrap",
    h("h2.title.session-title.text", session.name),
    h("div.row.wrap",
      button(t("Rename"), () => askForName(session)),
      linkButton(t("Its map"), mapHref(session.view)),
      !pinnedId && linkButton(t("Pin in a new tab"), pinnedAddress, { target: "_blank" }),
      session.live && button(t("End Session"), () => askToEnd(session)),
    ),
  );
}

/** @param {Session} session */
function askForName({ id, name }) {
  /** @param {HTMLInputElement} input */
  const created = (input) => {
    input.value = name;
    input.select();
  };
  ask({
    title: t("Rename this Session"),
    confirm: t("Rename"),
    body: () => [
      labelled(t("Name|of a Session"), h("input", { name: "name", maxlength: 60, created })),
      note(t("If sync is on, other clones see this name. Leave it empty to name the Session by its work.")),
    ],
    submit: (form) => post("/api/session/rename", { sessionId: id, name: form.get("name") }),
  });
}

/** @param {Session} session */
function askToEnd({ id, name }) {
  ask({
    title: t("End {name}?", { name }),
    confirm: t("End Session"),
    danger: true,
    body: () => [
      note(t("This is for a conversation that is over, though its host never said so. It stops no agent.")),
      note(t("Its work is kept, and the next conversation on its worktree and branch carries on from it.")),
    ],
    submit: () => post("/api/session/end", { sessionId: id }),
  });
}

/** @param {Session} session @returns {[string, Child][]} */
function workFacts(session) {
  const { change } = session;
  const assignment = assignmentOf(session);
  const check = checkOf(session);
  const [tone, state] = presence(session);
  return [
    [t("Last sign of life"), h("div.row", dot(tone, state), state, timeAgo(session.seenAt))],
    [t("Assignment"), assignment && assignmentLine(assignment)],
    [t("Change"), change && changeLine(change)],
    [t("Task"), change?.task],
    [t("Last check"), check && checkLine(check)],
    [t("Inbox"), inboxState(session)],
  ];
}

/** @param {Assignment} assignment */
const assignmentLine = ({ title, stage }) => [h("a", { href: href("team") }, title), " ", termBadge(stage)];

/** @param {SessionChange} change */
const changeLine = (change) =>
  [h("a", { href: href("changes", { run: change.runId }) }, change.name), aside(changeProgress(change))];

/** @param {Check} check */
const checkLine = (check) =>
  [termBadge(check.outcome), " ", h("code", commandLine(check.argv)), " ", timeAgo(check.timestamp)];

/** @param {Session} session */
function inboxState({ inboxPending, assignment }) {
  if (assignment?.stage === "assigned") return badge(t("Has not begun its assignment"), "warn");
  return inboxPending ? badge(t("Has changes to read"), "warn") : t("Up to date");
}

/** @param {Session} session @returns {[string, Child][]} */
function sessionFacts(session) {
  /** @param {string} role */
  const setRole = (role) => post("/api/role", { sessionId: session.id, role });
  return [
    [t("Host"), session.host],
    [t("Worktree"), h("div.row.wrap", h("code", session.worktree), gitBranch(session.branch))],
    [t("Role"), termSelect(t("Role"), session.role, roles, setRole)],
    [t("May edit"), grantView(session)],
  ];
}

/** @param {Session} session */
function cardsSection({ view, change }) {
  const cards = waitingCards().filter((card) => card.view === view || (change && card.subject.runId === change.runId));
  return cards.length > 0 && section(t("Needs you"), cards.length, box(cardRows(cards)));
}

/** @param {SessionPlan} plan */
function planEntry(plan) {
  return entry({
    key: "plan",
    heading: [h("span.strong.text", plan.summary), timeAgo(plan.started_at)],
    body: facts([[t("Scope"), pathList(plan.paths)], [t("Written"), pathList(plan.actual_paths)]]),
  });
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
