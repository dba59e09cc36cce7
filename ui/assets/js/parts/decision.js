// The one button for what a person decides. A click on it settles only what was on the page when the press began.
import { redraw } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { button, iconButton } from "./controls.js";
import { ask } from "./dialog.js";

/** @import { Dialog } from "./dialog.js" */

/** As long as a double click may take. */
const pauseMs = 500;

/** No click decides while a decision is on its way, nor for a moment after another may have slid under the pointer. */
let pauses = 0;

/**
 * What the buttons of the page settle, in their order.
 * @type {unknown[]}
 */
let offered = [];

/**
 * Draws the page, and pauses if one decision has taken the place of another.
 * @param {() => Child} view
 */
export function watchingDecisions(view) {
  const before = offered;
  offered = [];
  const page = view();
  if (offered.slice(0, before.length).some((shown, i) => shown !== before[i])) void pausing(async () => redraw());
  return page;
}

/** @param {string | number | undefined} shown @returns {Props} */
function offer(shown) {
  offered.push(shown);
  return { key: shown, "aria-disabled": pauses > 0 };
}

/**
 * Other content gets another button, so a press that began before a refresh decides nothing. The press that brings
 * the window to the front is such a one.
 * @param {Child} label
 * @param {string | number | undefined} shown the digest or version of what it settles, which `decide` sends along
 * @param {() => Promise<unknown>} decide
 * @param {Props} [props]
 */
export const decisionButton = (label, shown, decide, props) =>
  button(label, once(decide), { ...offer(shown), ...props });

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
  iconButton("close", t("Dismiss this card"), once(dismiss), offer(shown));

/** @param {() => Promise<unknown>} decide @returns {(event?: MouseEvent) => unknown} */
const once = (decide) => (event) => (pauses > 0 || (event?.detail ?? 0) > 1 ? undefined : pausing(decide));

/** @type {Props} */
export const primary = { "data-tone": "accent" };

/** @param {() => Promise<unknown>} decide */
async function pausing(decide) {
  pauses++;
  try {
    await decide();
  } finally {
    setTimeout(resume, pauseMs);
  }
}

function resume() {
  pauses--;
  redraw();
}
