// The Team page: who is doing what.
import { assignmentCard } from "../cards/assignment.js";
import { post } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import {
  allAssignments, allSessions, answersTo, isOver, ofVisibleSession, remoteSessions, visibleSessions,
} from "../core/project.js";
import { query } from "../core/query.js";
import { href, pinnedId } from "../core/route.js";
import { word } from "../core/terms.js";
import { clonesSection } from "../parts/clones.js";
import { button, choice, linkButton } from "../parts/controls.js";
import { ask } from "../parts/dialog.js";
import { box, boxOrNote, entry, loaded, page, section } from "../parts/layout.js";
import { assignmentOf, changeProgress, checkOf, noSessions, sessionName } from "../parts/session.js";
import { aside, gitBranch, note, termBadge, timeAgo } from "../parts/text.js";

const maxListedFinished = 20;

export function teamPage() {
  const assignLink = linkButton(t("Assign work"), href("map", { panel: "work" }));
  return page(t("Team"), assignLink, loaded(allSessions(), () => loaded(allAssignments(), teamView)));
}

/** @param {Assignment[]} all */
function teamView(all) {
  const sessions = visibleSessions();
  if (!sessions.length && !remoteSessions().length) return noSessions();
  const assignments = all.filter(ofVisibleSession);
  return [
    membersSection(sessions.filter((session) => session.live || assignmentOf(session))),
    clonesSection(),
    openSection(assignments.filter((assignment) => !isOver(assignment))),
    feedbackSection(assignments),
    finishedSection(assignments.filter(isOver)),
  ];
}

/** @param {Session[]} members a Session that has ended is one only while it has an assignment */
function membersSection(members) {
  if (!members.length) return null;
  const live = members.filter((session) => session.live);
  const lacksCoordinator = !pinnedId && live.length > 0 && !live.some(({ role }) => role === "coordinator");
  const rows = [members.map(memberRow), lacksCoordinator && coordinatorOffer(live)];
  return section(t("Agents"), members.length, box(rows));
}

/** @param {Session} session */
function memberRow(session) {
  const { id, branch, seenAt } = session;
  const check = checkOf(session);
  return h("a.member", { key: id, href: href("sessions", { id }) },
    h("div", h("div.row", sessionName(session)), gitBranch(branch)),
    h("div", workLines(session)),
    h("div", check && termBadge(check.outcome)),
    timeAgo(seenAt),
  );
}

/**
 * An assignment that no longer occupies its Session, and is not over yet.
 * @param {Session} session
 */
const handedIn = (session) =>
  allAssignments().data?.find((assignment) => !isOver(assignment) && answersTo(session, assignment.sessionId));

/**
 * What a Session does, from the most general down to its present step.
 * @param {Session} session
 */
function workLines(session) {
  const { name, change, plan } = session;
  const assignment = assignmentOf(session) ?? handedIn(session);
  /** @param {string} title @param {string} standing */
  const line = (title, standing) => (title === name ? standing : [title, aside(standing)]);
  const lines = [
    assignment && line(assignment.title, word(assignment.stage)),
    change && line(change.name, changeProgress(change)),
    change?.task ?? plan?.summary,
  ].filter(Boolean);
  if (!lines.length) return h("div.muted", t("No change, assignment or plan"));
  return lines.map((words) => h("div.clip", words));
}

/** @param {Session[]} candidates */
function coordinatorOffer(candidates) {
  const why = t("With no Coordinator, you hand out the work.");
  const name = button(t("Name a Coordinator"), () => askForCoordinator(candidates));
  return h("div.box-footer", h("span.muted.grow", why), name);
}

/** @param {Session[]} candidates */
function askForCoordinator(candidates) {
  const duty = t("A Coordinator assigns bugs and TODOs to the other agents, and approves their plans. Results still come to you.");
  /** @param {Session} session */
  const option = ({ id, name, branch }) =>
    choice([name, branch && aside(branch)], { type: "radio", name: "session", value: id, required: true });
  ask({
    title: t("Name a Coordinator"),
    confirm: t("Make it the Coordinator"),
    body: () => [note(duty), h("div", candidates.map(option))],
    submit: (form) => post("/api/role", { sessionId: form.get("session"), role: "coordinator" }),
  });
}

/** @param {Assignment} assignment */
const assignmentRow = (assignment) => entry({ key: assignment.taskId, ...assignmentCard(assignment) });

/** @param {Assignment[]} open */
function openSection(open) {
  const whenEmpty = t("Nothing is assigned. Pick a bug or TODO on the map, and choose Assign.");
  return section(t("Assignments"), open.length, boxOrNote(open.map(assignmentRow), whenEmpty));
}

/** @param {Assignment[]} assignments */
function feedbackSection(assignments) {
  /** @type {Feedback[]} */
  const all = query("/api/review-feedback").data?.feedback ?? [];
  const rows = all.filter(ofVisibleSession).map((feedback) => feedbackRow(feedback, assignments));
  return rows.length > 0 && section(t("Your feedback"), rows.length, box(rows));
}

/** @param {Feedback} feedback @param {Assignment[]} assignments */
function feedbackRow({ taskId, reason, at }, assignments) {
  const title = assignments.find((assignment) => assignment.taskId === taskId)?.title;
  return h("div.line", h("span.grow.text", h("span.strong", title), " ", reason), timeAgo(at));
}

/** @param {Assignment[]} finished */
function finishedSection(finished) {
  if (!finished.length) return null;
  const newestFirst = finished.toSorted((a, b) => b.updatedAt.localeCompare(a.updatedAt));
  return section(t("Recently finished"), null, box(newestFirst.slice(0, maxListedFinished).map(assignmentRow)));
}
