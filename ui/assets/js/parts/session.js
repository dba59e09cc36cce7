// What the Sessions and Team pages both say of Sessions.
import { h } from "../core/dom.js";
import { commandLine } from "../core/format.js";
import { t } from "../core/i18n.js";
import { allAssignments } from "../core/project.js";
import { phases } from "../core/terms.js";
import { tintedIcon } from "./icons.js";
import { empty } from "./layout.js";
import { dot, termBadge } from "./text.js";

/** Not every end is reported, so after this long without a sign of life a Session no longer shows as active. */
const quietMs = 30 * 60_000;

/** @param {Session} session @returns {[Tone, string]} */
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

/** @param {SessionCheck} check */
export function checkResult({ exitCode, argv }) {
  const passed = [tintedIcon("check", "good"), t("Passed")];
  const failed = [tintedIcon("close", "bad"), t("Failed")];
  return h("span.check-result", { title: commandLine(argv) }, exitCode === 0 ? passed : failed);
}

export const noSessions = () => empty(
  t("No Session yet"),
  t("Run `comet init --host HOST`, then start your agent in this project. Each conversation appears here."),
);
