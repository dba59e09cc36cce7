// The bar under a review: Confirm, or Send back with remarks.
import { awaitsConfirmation } from "../cards/archive.js";
import { nextStepText } from "../change/wording.js";
import { post, url } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { watched } from "../core/query.js";
import { phases } from "../core/terms.js";
import { controls } from "../parts/controls.js";
import { decisionButton, primary } from "../parts/decision.js";
import { note, termBadge } from "../parts/text.js";
import { notify } from "../parts/toast.js";
import { moveOn } from "./held.js";
import { dropRemarks } from "./memory.js";
import { asSent } from "./remarks.js";

/** @import { Remarks } from "./remarks.js" */

/** @param {Review} review @param {Remarks} remarks */
export function verdictBar(review, remarks) {
  const change = review.change.summary;
  const isActive = change.status === "active";
  const count = remarks.written.length;
  const label = [t("Send back"), count > 0 && h("span.count", count)];
  const canSend = count > 0 && !!change.digest;
  const sending = { ...(canSend && primary), disabled: !canSend, "data-action": "send-back" };
  // A confirmation would leave the remarks unsent for ever.
  const confirming = count > 0 ? { disabled: true, title: t("Send your remarks back, or delete them.") } : primary;
  const confirm = () => moveOn(() => confirmArchive(change));
  return h("footer.verdict", h("div.column",
    !awaitsConfirmation(change) && h("p.row.muted", { role: "status" }, standing(change)),
    change.digest && editNotice(change),
    !isActive && count > 0 && note(t("It ended before you sent these remarks. Copy what you want to keep.")),
    remarks.listUnplaced(),
    !isActive && remarks.leftInNextField(),
    isActive && h("div.row", remarks.nextField(), controls(
      decisionButton(label, change.digest, () => moveOn(() => sendBack(review, remarks)), sending),
      awaitsConfirmation(change) && decisionButton(t("Confirm archive"), change.digest, confirm, confirming),
    )),
  ));
}

/** @param {Change} shown */
function editNotice({ runId, digest }) {
  /** @type {ChangeDetails | undefined} */
  const latest = watched(url("/api/change", { run: runId, shown: digest })).data;
  if (!latest || latest.summary.digest === digest) return null;
  return h("p.row", { role: "status" },
    h("span.tinted", { "data-tone": "warn" }, t("This changed while you were looking at it.")),
    decisionButton(t("Show it as it is now"), digest, () => moveOn()),
  );
}

/** @param {Change} change */
function standing(change) {
  const { status, phase, nextAction } = change;
  if (status !== "active") return [termBadge(status), nextStepText(change)];
  if (nextAction.kind === "workspace") return t("Its branch is not checked out, so only its commits are shown.");
  if (nextAction.kind === "archive" || nextAction.askUser) return nextStepText(change);
  if (phase === "archive") return t("It cannot be confirmed as it is. The agent has to check it again.");
  return t("The agent is at work, in {phase}. This page follows it.", { phase: phases()[phase ?? ""] });
}

/** @param {Review} shown @param {Remarks} remarks */
async function sendBack({ change, files }, { run, all, written }) {
  const { name, digest } = change.summary;
  const remarks = written.map((remark) => asSent(remark, files ?? []));
  await post("/api/change/send-back", { runId: run, digest, remarks });
  dropRemarks(run, all);
  notify(t("{name} is back in Build, with your remarks as its next steps.", { name }));
}

/**
 * The server refuses if the change is no longer what the page showed, and says what differs.
 * @param {Change} shown
 */
async function confirmArchive({ runId, name, stateVersion, digest }) {
  await post("/api/change/confirm", { runId, stateVersion, digest });
  notify(t("Confirmed. The agent can now archive {name}.", { name }));
}
