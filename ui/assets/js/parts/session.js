// What several pages say of Sessions.
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { allAssignments } from "../core/project.js";
import { query } from "../core/query.js";
import { phases } from "../core/terms.js";
import { icon } from "./icons.js";
import { empty } from "./layout.js";
import { dot, termBadge } from "./text.js";

/** Not every end is reported, so after this long without a sign of life a Session no longer shows as active. */
const quietMs = 30 * 60_000;

/** @param {Pick<Session, "live" | "seenAt">} session @returns {[Tone, string]} */
export function presence({ live, seenAt }) {
  if (!live) return ["plain", t("Ended")];
  return Date.now() - Date.parse(seenAt) > quietMs ? ["warn", t("Quiet")] : ["good", t("Active")];
}

/**
 * Most are Executors, so only the other roles are shown.
 * @param {Session} session
 */
export const sessionName = (session) => [
  dot(...presence(session)),
  h("span.strong.clip", { title: session.name }, session.name),
  session.role !== "executor" && termBadge(session.role),
];

/**
 * The assignment that a Session executes or tests.
 * @param {Session} session
 */
export function assignmentOf({ assignment, label }) {
  return assignment ?? allAssignments().data?.find(({ stage, tester }) => stage === "testing" && tester === label);
}

/** @param {SessionChange} change */
export const changeProgress = ({ phase, completed, total }) =>
  [phases()[phase], total > 0 && `${completed}/${total}`].filter(Boolean).join(" ");

/**
 * The check that is running for a Session's change, or else the one that tells most.
 * @param {Session} session
 */
export function checkOf({ change }) {
  if (!change) return undefined;
  /** @type {Change[]} */
  const changes = query("/api/board").data?.changes ?? [];
  return changes.find(({ runId }) => runId === change.runId)?.check;
}

/**
 * Whose something is, beside its title.
 * @param {string} name
 */
export const sessionTag = (name) => h("span.session-tag", { title: name }, icon("sessions"), h("span.clip", name));

export const noSessions = () => empty(
  t("No Session yet"),
  t("Run `comet init --host HOST`, then start your agent in this project. Each conversation appears here."),
);
