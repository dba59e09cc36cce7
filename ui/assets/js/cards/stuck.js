// A change that no agent may take further: its verification keeps failing, or its worktree is on another branch.
import { post } from "../core/api.js";
import { h } from "../core/dom.js";
import { commandLine } from "../core/format.js";
import { t } from "../core/i18n.js";
import { href } from "../core/route.js";
import { decisionButton, decisionDialogButton, primary } from "../parts/decision.js";
import { aside, badge, gitBranch, note, prose, titleLink } from "../parts/text.js";
import { notify } from "../parts/toast.js";

/** @param {StuckChange} change @param {string} digest @returns {CardFace} */
export function verificationCard(change, digest) {
  const retry = async () => {
    await answer(change, digest, "retry");
    notify(t("{name} is back in Build. Tell its agent to go on.", { name: change.name }));
  };
  const failed = badge(t("Verification failed {count} times", { count: change.failures ?? 0 }), "bad");
  return {
    heading: [changeLink(change), failed, gitBranch(change.branch)],
    body: [
      h("p.text.clamp", cause(change)),
      note(t("Its agent goes on only if you agree.")),
    ],
    buttons: [abandonButton(change, digest), decisionButton(t("Try again"), digest, retry, primary)],
  };
}

/** @param {StuckChange} change */
function cause({ check, progress }) {
  if (progress.completed < progress.total) return t("A task is open again.");
  if (check?.outcome !== "failed") return null;
  const tests = check.failures?.map(({ suite, test }) => test || suite).join(", ");
  const values = { command: commandLine(check.argv), status: String(check.exitCode) };
  return [prose(t("`{command}` failed with status {status}", values)), tests && aside(tests)];
}

/** @param {StuckChange} change @param {string} digest @returns {CardFace} */
export function branchCard(change, digest) {
  const branch = change.branch ?? "";
  const values = { branch, found: change.found ?? "", command: commandLine(["git", "switch", branch]) };
  const situation = change.found
    ? t("It belongs on `{branch}`, and its worktree is on `{found}`.", values)
    : t("It belongs on `{branch}`, and its worktree is on no branch.", values);
  const wayBack = change.branchIsGone
    ? t("That branch was deleted or renamed.")
    : t("To switch back, run `{command}`.", values);
  const rebind = () => answer(change, digest, "rebind");
  return {
    heading: [changeLink(change), badge(t("Wrong branch"), "warn")],
    body: [note(situation), note(wayBack)],
    buttons: [
      abandonButton(change, digest),
      change.answers.includes("rebind") && decisionButton(t("Move it to this branch"), digest, rebind),
    ],
  };
}

/** @param {StuckChange} change */
const changeLink = ({ name, runId }) => titleLink(name, href("changes", { run: runId }));

/** @param {StuckChange} change @param {string} digest */
const abandonButton = (change, digest) => decisionDialogButton(t("Abandon"), digest, {
  body: () => note(t("{name} is given up, and cannot be archived. Its files and history stay.", { name: change.name })),
  submit: () => answer(change, digest, "abandon"),
});

/** @param {StuckChange} change @param {string} digest @param {string} choice */
const answer = ({ runId }, digest, choice) => post("/api/change/unblock", { runId, digest, answer: choice });
