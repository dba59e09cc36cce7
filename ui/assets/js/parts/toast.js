// Brief notices of what an action did, or why it was refused.
import { asRefusal } from "../core/api.js";
import { h, redraw } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { icon } from "./icons.js";
import { prose } from "./text.js";

/**
 * One with a code tells of a failure.
 * @typedef {{ id: number, message: string, hint?: string, code?: string }} Toast
 */

const maxShown = 3;
const successMs = 3500;
const failureMs = 20_000;

/** @type {Toast[]} */
let toasts = [];
let lastId = 0;

/** @param {number} id */
function dismiss(id) {
  toasts = toasts.filter((toast) => toast.id !== id);
  redraw();
}

/** @param {string} message @param {{ code?: string, hint?: string }} [refusal] */
export function notify(message, { code, hint } = {}) {
  const id = ++lastId;
  const others = toasts.filter((toast) => toast.message !== message);
  toasts = [...others, { id, message, code, hint }].slice(-maxShown);
  setTimeout(() => dismiss(id), code ? failureMs : successMs);
  redraw();
}

/**
 * The server words a refusal and its hint for an agent. These are for a person.
 * @returns {Record<string, { message?: string, hint: string }>}
 */
function wordings() {
  const lookAgain = t("Check it once more, then try again.");
  return {
    VERSION_CONFLICT: { message: t("This changed while you were looking at it."), hint: lookAgain },
    CONFIRMATION_STALE: { hint: t("Nothing was done. Look at it again, then decide.") },
    EVIDENCE_STALE: { hint: t("Nothing was confirmed. The agent has to verify it again.") },
    MEMORY_CONFLICT: { message: t("Main differs from the remote"), hint: t("Choose a side under Needs you.") },
    MEMORY_UNAVAILABLE: {
      message: t("The remote could not be reached, or refused the sync."),
      hint: t("Your edits are kept here, and go out with the next sync that works."),
    },
    UI_PENDING: { message: t("A page has an unsaved draft on this map."), hint: t("Save or discard it first.") },
    RECOVERY_REQUIRED: {
      message: t("The journal is damaged, and nothing can be written."),
      hint: t("Recover it under Settings."),
    },
    OFFLINE: { hint: t("If it has stopped, run `comet workbench`.") },
  };
}

/**
 * A refusal without a wording keeps its message, and loses its hint.
 * @param {unknown} error @returns {{ code: string, message: string, hint?: string }}
 */
export function forPerson(error) {
  const { code, message } = asRefusal(error);
  return { code, message, ...wordings()[code] };
}

/** @param {unknown} error */
export function complain(error) {
  const refusal = forPerson(error);
  notify(refusal.message, refusal);
}

export const toastLayer = () => h("div.toasts", { role: "status" }, toasts.map(toastView));

/** @param {Toast} toast */
function toastView({ id, message, code, hint }) {
  return h("div.toast", { key: id, "data-tone": code ? "bad" : "good" },
    h("div.grow", h("div", prose(message)), hint && h("div.muted", prose(hint)), code && h("code", code)),
    h("button.icon-button", { "aria-label": t("Dismiss"), onclick: () => dismiss(id) }, icon("close")),
  );
}
