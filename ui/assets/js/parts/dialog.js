// The one modal dialog. It stays open, with what was typed, until its action succeeds.
import { h, redraw } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { act, button } from "./controls.js";
import { problem } from "./layout.js";

/**
 * @typedef {object} Dialog
 * @property {string} title
 * @property {() => Child} body
 * @property {string} [confirm] the label of the button that submits; without one the dialog only informs
 * @property {boolean} [danger]
 * @property {() => boolean} [ready] whether it can be submitted yet
 * @property {(form: FormData) => Promise<unknown>} [submit]
 */

/** @typedef {Dialog & { id: number, error?: unknown }} OpenDialog */

/** @type {OpenDialog | undefined} */
let current;
let lastId = 0;

/** @param {Dialog} dialog */
export function ask(dialog) {
  current = { ...dialog, id: ++lastId };
  redraw();
}

/** Closing the element itself gives the focus back to what opened it. */
export const closeDialog = () => document.querySelector("dialog")?.close();

export function dialogLayer() {
  const dialog = current;
  if (!dialog) return null;
  /** @type {Props} */
  const props = {
    key: dialog.id,
    "aria-label": dialog.title,
    created: (element) => element.showModal(),
    onclose: () => {
      if (current === dialog) current = undefined;
    },
  };
  return h("dialog", props, dialogForm(dialog));
}

/** @param {OpenDialog} dialog */
function dialogForm(dialog) {
  const submitOnce = act((event) => submit(dialog, new FormData(event.target)));
  /** @param {SubmitEvent} event */
  const onsubmit = (event) => {
    event.preventDefault();
    void submitOnce(event);
  };
  return h("form", { onsubmit },
    h("h2", dialog.title),
    h("div.stack", dialog.body(), !!dialog.error && problem(dialog.error)),
    h("footer", dialogButtons(dialog)),
  );
}

/** @param {Dialog} dialog */
function dialogButtons({ confirm, danger, ready }) {
  if (!confirm) return button(t("Close"), closeDialog);
  const props = { type: "submit", "data-tone": danger ? "bad" : "accent", disabled: ready?.() === false };
  return [button(t("Back"), closeDialog), h("button.button", props, confirm)];
}

/** @param {OpenDialog} dialog @param {FormData} form */
async function submit(dialog, form) {
  try {
    await dialog.submit?.(form);
    closeDialog();
  } catch (error) {
    dialog.error = error;
  }
}
