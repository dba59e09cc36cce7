// The Team page: who is doing what.
import { assignmentCard } from "../cards/assignment.js";
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { allAssignments, allSessions, answersTo, isOver, ofVisibleSession, visibleSessions } from "../core/project.js";
import { query } from "../core/query.js";
import { href } from "../core/route.js";
import { linkButton } from "../parts/controls.js";
import { box, boxOrNote, loaded, page, section } from "../parts/layout.js";
import { noSessions, sessionNameRow, sessionRoleRow } from "../parts/session.js";
import { timeAgo } from "../parts/text.js";

const maxListedFinished = 20;

export function teamPage() {
  const assignLink = linkButton(t("Assign work"), href("map", { panel: "work" }));
  return page(t("Team"), assignLink, loaded(allSessions(), () => loaded(allAssignments(), teamView)));
}

/** @param {Assignment[]} all */
function teamView(all) {
  const sessions = visibleSessions();
  if (!sessions.length) return noSessions();
  const assignments = all.filter(ofVisibleSession);
  const open = assignments.filter((assignment) => !isOver(assignment));
  return [
    h("div.tiles", sessions.map((session) => sessionTile(session, open))),
    openSection(open),
    feedbackSection(assignments),
    finishedSection(assignments.filter(isOver)),
  ];
}

/** @param {Session} session @param {Assignment} assignment */
function worksOn(session, { sessionId, stage, tester }) {
  const isTesting = stage === "testing" && tester === session.label;
  return answersTo(session, sessionId) || isTesting;
}

/**
 * A Session that has ended shows only while it has work.
 * @param {Session} session @param {Assignment[]} open
 */
function sessionTile(session, open) {
  const own = open.filter((assignment) => worksOn(session, assignment));
  if (!session.live && !own.length) return null;
  const started = own.find((assignment) => assignment.stage !== "queued");
  const activity = started?.title ?? session.plan?.summary ?? worktreeActivity(session);
  return h("a.change", { key: session.id, href: href("sessions", { id: session.id }) },
    sessionNameRow(session),
    h("div.muted.clamp.grow", activity),
    sessionRoleRow(session),
  );
}

/** @param {Session} session */
function worktreeActivity(session) {
  /** @type {Change[]} */
  const changes = query("/api/board").data?.changes ?? [];
  const names = changes.filter((change) => change.home === session.worktree).map((change) => change.name);
  if (!names.length) return t("No assignment or plan");
  return t("In its worktree: {changes}", { changes: names.join(", ") });
}

/** @param {Assignment[]} open */
function openSection(open) {
  const whenEmpty = t("Nothing is assigned. Pick a bug or TODO on the map, and choose Assign.");
  return section(t("Assignments"), open.length, boxOrNote(open.map(assignmentCard), whenEmpty));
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
  return section(t("Recently finished"), null, box(newestFirst.slice(0, maxListedFinished).map(assignmentCard)));
}
