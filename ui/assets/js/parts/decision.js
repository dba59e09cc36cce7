// The one button for what a person decides. A click on it settles only what was on the page when the press began.
import { redraw } from "../core/dom.js";
import { button } from "./controls.js";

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
export function decisionButton(label, shown, decide, props) {
  /** @param {MouseEvent} event */
  const press = (event) => (paused || event.detail > 1 ? undefined : pausing(decide));
  return button(label, press, { key: shown, "aria-disabled": paused, ...props });
}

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
