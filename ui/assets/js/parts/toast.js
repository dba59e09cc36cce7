// Brief notices of what an action did, or why it was refused.
import { asRefusal } from "../core/api.js";
import { h, redraw } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { icon } from "./icons.js";

/** @type {{ id: number, message: string, hint?: string, code?: string }[]} */
let toasts = [];
let count = 0;

/** @param {number} id */
function dismiss(id) {
  toasts = toasts.filter((toast) => toast.id !== id);
  redraw();
}

/** @param {string} message @param {{ code?: string, hint?: string }} [refusal] */
export function notify(message, { code, hint } = {}) {
  const id = ++count;
  toasts = [...toasts.filter((toast) => toast.message !== message).slice(-2), { id, message, code, hint }];
  setTimeout(() => dismiss(id), code ? 20_000 : 3500);
  redraw();
}

/** @param {unknown} error */
export function complain(error) {
  const refusal = asRefusal(error);
  if (refusal.code === "VERSION_CONFLICT") notify(t("This changed while you were looking at it."), { code: refusal.code, hint: t("Check it once more, then try again.") });
  else notify(refusal.message, refusal);
}

export const toastLayer = () => h("div.toasts", { role: "status" }, toasts.map(({ id, message, code, hint }) =>
  h("div.toast", { key: id, "data-tone": code ? "bad" : "good" },
    h("div.grow", h("div", message), hint && h("div.muted", hint), code && h("code", code)),
    h("button.icon-button", { "aria-label": t("Dismiss"), onclick: () => dismiss(id) }, icon("close")))));
