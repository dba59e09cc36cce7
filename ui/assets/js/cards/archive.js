// A verified change, whose archive a person confirms on its review page.
import { t } from "../core/i18n.js";
import { href } from "../core/route.js";
import { linkButton } from "../parts/controls.js";
import { primary } from "../parts/decision.js";
import { gitBranch, note, titleLink } from "../parts/text.js";

/** @param {Change} change */
export const awaitsConfirmation = (change) => change.nextAction.kind === "confirm-archive";

/** @param {string | null} run */
export const reviewHref = (run) => href("changes", { review: run });

/**
 * It cannot be confirmed from here, where its code is not shown.
 * @param {Change} change @returns {CardFace}
 */
export function archiveCard({ runId, name, branch, progress }) {
  return {
    heading: [titleLink(name, reviewHref(runId)), gitBranch(branch)],
    body: note(t("Verification passed, with {completed} of {total} tasks done.", progress)),
    buttons: linkButton(t("Review"), reviewHref(runId), primary),
  };
}
