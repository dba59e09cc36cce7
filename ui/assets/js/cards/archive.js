// A verified change, whose archive a person confirms.
import { post } from "../core/api.js";
import { t } from "../core/i18n.js";
import { href } from "../core/route.js";
import { linkButton } from "../parts/controls.js";
import { decisionButton, primary } from "../parts/decision.js";
import { entry } from "../parts/layout.js";
import { gitBranch, note, titleLink } from "../parts/text.js";
import { notify } from "../parts/toast.js";

/** @param {Change} change */
export const awaitsConfirmation = (change) => change.nextAction.kind === "confirm-archive";

/** @param {string | null} run */
export const reviewHref = (run) => href("changes", { review: run });

/** @param {Change} change */
export function archiveCard(change) {
  const run = change.runId;
  return entry({
    key: run ?? "",
    heading: [titleLink(change.name, reviewHref(run)), gitBranch(change.branch)],
    body: note(t("Verification passed, with {completed} of {total} tasks done.", change.progress)),
    buttons: [linkButton(t("Review"), reviewHref(run)), confirmArchiveButton(change)],
  });
}

/** @param {Change} change */
export const confirmArchiveButton = (change) =>
  decisionButton(t("Confirm archive"), change.digest, () => confirmArchive(change), primary);

/**
 * The server refuses if the change is no longer what the page showed, and says what differs.
 * @param {Change} shown
 */
async function confirmArchive({ runId, name, stateVersion, digest }) {
  await post("/api/change/confirm", { runId, stateVersion, digest });
  notify(t("Confirmed. The agent can now archive {name}.", { name }));
}
