// Brief notices of what an action did, or why it was refused.
import { asRefusal } from "../core/api.js";
import { h, redraw } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { icon } from "./icons.js";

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

/** @param {unknown} error */
export function complain(error) {
  const { code, message, hint } = asRefusal(error);
  if (code === "VERSION_CONFLICT") {
    notify(t("This changed while you were looking at it."), { code, hint: t("Check it once more, then try again.") });
  } else {
    notify(message, { code, hint });
  }
}

export const toastLayer = () => h("div.toasts", { role: "status" }, toasts.map(toastView));

/** @param {Toast} toast */
function toastView({ id, message, code, hint }) {
  return h("div.toast", { key: id, "data-tone": code ? "bad" : "good" },
    h("div.grow", h("div", message), hint && h("div.muted", hint), code && h("code", code)),
    h("button.icon-button", { "aria-label": t("Dismiss"), onclick: () => dismiss(id) }, icon("close")),
  );
}
