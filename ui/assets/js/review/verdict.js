// The bar under a review: Confirm, or Send back with a remark.
import { awaitsConfirmation, confirmArchiveButton } from "../cards/archive.js";
import { post } from "../core/api.js";
import { focus, h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { phases } from "../core/terms.js";
import { controls } from "../parts/controls.js";
import { decisionButton } from "../parts/decision.js";
import { termBadge } from "../parts/text.js";
import { notify } from "../parts/toast.js";
import { keepRemark, remarkOf } from "./memory.js";

/** @param {string} run @param {Change} change */
export function verdictBar(run, change) {
  const remark = remarkOf(run);
  const hasRemark = !!remark.trim();
  const canBeSentBack = change.status === "active" && !!change.digest;
  const question = t("What should change? The agent will read this.");
  const field = h("textarea.remark", {
    "aria-label": question,
    placeholder: question,
    rows: Math.min(remark.split("\n").length, 8),
    value: remark,
    oninput: (event) => keepRemark(run, event.target.value),
  });
  return h("footer.verdict", h("div.column",
    !awaitsConfirmation(change) && h("p.muted", { role: "status" }, standing(change)),
    change.status === "active" && h("div.row", field, controls(
      decisionButton(t("Send back"), change.digest, () => sendBack(run, change, remark), {
        disabled: !hasRemark || !canBeSentBack,
      }),
      awaitsConfirmation(change) && confirmArchiveButton(change),
    )),
  ));
}

/** @param {Change} change */
function standing({ status, phase, nextAction }) {
  if (status !== "active") return termBadge(status);
  if (nextAction.kind === "archive") return t("Confirmed. It waits for the agent to archive it.");
  if (phase === "archive") return t("It cannot be confirmed as it is. The agent has to check it again.");
  return t("The agent is at work, in {phase}. This page follows it.", { phase: phases()[phase ?? ""] });
}

/** @param {string} run @param {Change} shown @param {string} remark */
async function sendBack(run, { name, digest }, remark) {
  await post("/api/change/send-back", { runId: run, digest, remarks: [{ text: remark }] });
  keepRemark(run, remarkOf(run).replace(remark, "")); // what was typed meanwhile stays
  notify(t("{name} is back in Build, with your remark as its next step.", { name }));
}

/**
 * Starts a line of the remark with a place in the code.
 * @param {string} run @param {string} path @param {DiffLine} line
 */
export function remarkOn(run, path, { before, after }) {
  const place = after ? `${path}:${after}` : t("{path}, deleted line {line}", { path, line: before ?? 0 });
  keepRemark(run, `${remarkOf(run).trimEnd()}\n${place}: `.trimStart());
  focus(".remark");
}
