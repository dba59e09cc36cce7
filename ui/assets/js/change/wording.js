// A change's next step and its guard's findings, for a person. The server's own sentences are written for the agent,
// and in English, so these go by its codes.
import { placeOf } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { tintedIcon } from "../parts/icons.js";
import { note, prose } from "../parts/text.js";

/** @returns {Record<string, string>} */
const endings = () => ({
  abandoned: t("It was given up."),
  untracked: t("comet does not track this folder yet."),
  invalid: t("Its state cannot be read."),
});

/** @param {Change} change @returns {Record<string, string>} */
const agentsSteps = ({ phase }) => ({
  "continue-phase": phase === "open" ? t("The agent writes the proposal and its tasks.") : t("The agent finishes up."),
  design: t("The agent writes the design."),
  "repair-design": t("The agent corrects the design."),
  "complete-design": t("The agent completes the design."),
  plan: t("The agent writes the plan."),
  "reconcile-plan": t("The agent brings the plan in line with the tasks."),
  "reconcile-task": t("The agent works on the open tasks."),
  checkoff: t("The agent ticks a finished task."),
  review: t("The agent reviews its work."),
  paused: t("Other agents hold the tasks that are ready."),
  check: t("The agent has to get the checks to pass."),
  verify: t("The agent verifies the change."),
  transition: t("The agent moves it to another phase."),
  workspace: t("It waits for its own branch or worktree."),
  blocked: t("The agent has to mend what the guard has found."),
  archive: t("Confirmed. It waits for the agent to archive it."),
  delivery: t("It is archived, and has yet to be delivered."),
  done: t("It is archived, and nothing is left to do."),
});

/** @returns {Record<string, string>} */
const yourSteps = () => ({
  "continue-phase": t("The proposal is written. Give the agent your yes."),
  configure: t("Tell the agent how you want it built."),
  paused: t("It is paused until you tell the agent to go on."),
  workspace: t("Its branch is not checked out."),
  "confirm-archive": t("Verification passed. It waits for your review."),
});

/** @param {Change} change */
export function nextStepText(change) {
  const { kind, askUser } = change.nextAction;
  if (change.status in endings()) return endings()[change.status];
  if (askUser) return yourSteps()[kind] ?? t("It cannot go on until you step in.");
  const isMending = kind === "reconcile-task" && change.check?.outcome === "failed";
  return agentsSteps(change)[isMending ? "check" : kind] ?? t("The agent is at work.");
}

/**
 * The findings that their code and place say all of.
 * @returns {Record<string, string>}
 */
const plainFindings = () => ({
  ARTIFACT_MISSING: t("A document is missing."),
  ARTIFACT_EMPTY: t("A document is still empty."),
  BRANCH_MISMATCH: t("Its branch is not checked out."),
  BRANCH_PENDING: t("Nobody has said yet what becomes of its branch."),
  BUILD_PAUSED: t("It is paused until you tell the agent to go on."),
  CHANGE_ABANDONED: t("It was given up."),
  CHECK_FAILED: t("A check has failed on the present content."),
  CONFIGURATION_INCOMPLETE: t("How to build it has not been chosen yet."),
  CONFLICT_MARKERS: t("A file still has the markers of a merge conflict."),
  DESIGN_DOC_MISSING: t("There is no design document yet."),
  DOCUMENT_LANGUAGE: t("A document is not in the change's language."),
  EVIDENCE_REQUIRED: t("The checks have not passed on the present content."),
  EVIDENCE_STALE: t("The verification no longer holds."),
  HANDOFF_REQUIRED: t("The summary of the design is missing or out of date."),
  ISOLATION_MISSING: t("No branch or worktree has been chosen for it."),
  NOT_ARCHIVED: t("It is not archived yet."),
  PLAN_MISSING: t("There is no plan yet."),
  PROOF_INSUFFICIENT: t("This project asks for a test that fails without the change."),
  PROOF_REQUIRED: t("The tests have yet to run without the change."),
  REPORT_MISSING: t("There is no verification report for this round."),
  REPORT_STALE: t("The verification report is that of a round that failed."),
  SPEC_DELTA_MISSING: t("It has no delta spec."),
  TASKS_EMPTY: t("It has no task yet."),
  TASKS_OPEN: t("Not all tasks are done."),
  VERIFY_RESULT_UNEXPECTED: t("Verification has not passed."),
});

/**
 * The findings whose message has particulars, such as names, and so is shown too.
 * @returns {Record<string, string>}
 */
const headlines = () => ({
  DESIGN_DOC_INVALID: t("The design document's header is wrong."),
  FILES_UNCHECKED: t("The checks did not see the files as a commit would have them."),
  PLAN_MAPPING_REQUIRED: t("The plan and the tasks do not match."),
  REQUIREMENT_REVISED: t("A requirement changed after a task was ticked."),
  SCENARIO_UNLINKED: t("A scenario has no test."),
  SCENARIO_UNPROVEN: t("A scenario's test does not pass."),
  SPEC_CONFLICT: t("A main spec has changed since the delta was written."),
  SPEC_DELTA_INVALID: t("A delta spec is malformed."),
  SPEC_EMPTIED: t("A spec would be left empty."),
  SPEC_INVALID: t("A main spec is malformed."),
  SPEC_REQUIREMENT_EXISTS: t("An added requirement exists already."),
  SPEC_REQUIREMENT_MISSING: t("A delta names a requirement that does not exist."),
  SPEC_SCENARIO_DROPPED: t("A scenario would be dropped."),
  STATE_EDITED: t("Its state was edited by hand."),
  TESTS_LOST: t("Tests were lost."),
  UNMERGED_PATHS: t("A merge has not been finished."),
});

/** @param {Issue} issue */
export function issueRow(issue) {
  const { code, message, warning, path } = issue;
  const plain = plainFindings()[code];
  const headline = plain ?? headlines()[code] ?? (warning ? t("This is worth a look.") : t("This is in the way."));
  return h("div.line",
    warning ? tintedIcon("circle", "warn") : tintedIcon("close", "bad"),
    h("div.grow.text", prose(headline), path && [" ", h("code", placeOf(issue))], !plain && note(message)),
  );
}
