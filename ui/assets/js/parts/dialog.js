// The one modal dialog. It stays open, with what was typed, until its action succeeds.
import { h, redraw } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { act, button, problem } from "./widgets.js";

/** @typedef {{ title: string, body: () => Child, confirm?: string, danger?: boolean, ready?: () => boolean, submit?: (form: FormData) => Promise<unknown> }} Dialog */

/** @type {(Dialog & { id: number, error?: unknown }) | undefined} */
let current;
let count = 0;

/** @param {Dialog} dialog */
export function ask(dialog) {
  current = { ...dialog, id: ++count };
  redraw();
}

/** Closing the element itself gives the focus back to what opened it. */
export const closeDialog = () => document.querySelector("dialog")?.close();

export function dialogLayer() {
  const dialog = current;
  if (!dialog) return null;
  const submit = act(async (event) => {
    try {
      await dialog.submit?.(new FormData(event.target));
      closeDialog();
    } catch (error) {
      dialog.error = error;
    }
  });
  return h("dialog", {
    key: dialog.id, "aria-label": dialog.title, created: (/** @type {HTMLDialogElement} */ element) => element.showModal(),
    onclose: () => { if (current === dialog) current = undefined; },
  }, h("form", { onsubmit: (/** @type {Event} */ event) => { event.preventDefault(); void submit(event); } },
    h("h2", dialog.title), h("div.stack", dialog.body(), !!dialog.error && problem(dialog.error)),
    h("footer", button(dialog.confirm ? t("Back") : t("Close"), closeDialog),
      dialog.confirm && h("button.button", { type: "submit", "data-tone": dialog.danger ? "bad" : "accent", disabled: dialog.ready?.() === false }, dialog.confirm))));
}

/** @param {string} label @param {Child} control */
export const labelled = (label, control) => h("label.labelled", h("span", label), control);

/** @param {Child} label @param {Props} props */
export const choice = (label, props) => h("label.choice", { key: props.name }, h("input", { type: "checkbox", ...props }), h("span.grow", label));
