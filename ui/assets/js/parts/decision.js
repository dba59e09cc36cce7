// The one button for what a person decides. A click on it settles only what was on the page when the press began.
import { redraw } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { button, iconButton } from "./controls.js";
import { ask } from "./dialog.js";

/** @import { Dialog } from "./dialog.js" */

/** As long as a double click may take. */
const pauseMs = 500;

/** While one decision is on its way, and for a moment after, the next card may slide under the pointer. */
let paused = false;

/**
 * Other content gets another button, so a press that began before a refresh decides nothing. The press that brings
 * the window to the front is such a one.
 * @param {Child} label
 * @param {string | number | undefined} shown the digest or version of what it settles, which `decide` sends along
 * @param {() => Promise<unknown>} decide
 * @param {Props} [props]
 */
export const decisionButton = (label, shown, decide, props) =>
  button(label, once(decide), { key: shown, "aria-disabled": paused, ...props });

/**
 * A decision that asks first. Its dialog keeps what was shown when it opened.
 * @param {string} label @param {string} shown @param {Pick<Dialog, "body" | "submit">} dialog
 */
export function decisionDialogButton(label, shown, dialog) {
  const open = () => ask({ title: label, confirm: label, danger: true, ...dialog });
  return button(label, open, { key: `${label} ${shown}` });
}

/** @param {string} shown @param {() => Promise<unknown>} dismiss */
export const dismissButton = (shown, dismiss) =>
  iconButton("close", t("Dismiss this card"), once(dismiss), { key: shown, "aria-disabled": paused });

/** @param {() => Promise<unknown>} decide @returns {(event?: MouseEvent) => unknown} */
const once = (decide) => (event) => (paused || (event?.detail ?? 0) > 1 ? undefined : pausing(decide));

/** @type {Props} */
export const primary = { "data-tone": "accent" };

/** @param {() => Promise<unknown>} decide */
async function pausing(decide) {
  paused = true;
  try {
    await decide();
  } finally {
    setTimeout(resume, pauseMs);
  }
}

function resume() {
  paused = false;
  redraw();
}
