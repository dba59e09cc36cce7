// Buttons, selects and the fields of forms.
import { h, redraw } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { refresh } from "../core/query.js";
import { word } from "../core/terms.js";
import { icon } from "./icons.js";
import { complain } from "./toast.js";

/** @import { IconName } from "./icons.js" */

/**
 * Wraps an action as an event handler. If it returns a promise, the control is busy until the page shows the result.
 * @param {(event: any) => unknown} action @returns {(event: Event) => Promise<void>}
 */
export const act = (action) => async (event) => {
  const control = /** @type {Element} */ (event.currentTarget);
  if (control.ariaBusy) return;
  const result = action(event);
  if (!(result instanceof Promise)) return;
  control.ariaBusy = "true";
  await result.catch(complain);
  await refresh();
  control.ariaBusy = null;
  redraw();
};

/** @param {Child} label @param {(event: MouseEvent) => unknown} action @param {Props} [props] */
export const button = (label, action, props) =>
  h("button.button", { type: "button", onclick: act(action), ...props }, label);

/** @param {Child} label @param {() => unknown} action @param {Props} [props] */
export const primaryButton = (label, action, props) => button(label, action, { "data-tone": "accent", ...props });

/** @param {IconName} name @param {string} label @param {() => unknown} action @param {Props} [props] */
export function iconButton(name, label, action, props) {
  const own = { type: "button", title: label, "aria-label": label, onclick: act(action) };
  return h("button.icon-button", { ...own, ...props }, icon(name));
}

/** @param {string} label @param {string} href @param {Props} [props] */
export const linkButton = (label, href, props) => h("a.button", { href, ...props }, label);

/**
 * How many entries each list shows, where someone has asked for more.
 * @type {Map<string, number>}
 */
const limits = new Map();

/**
 * A list that grows on request.
 * @param {string} name @param {number} step
 */
export function growingList(name, step) {
  const limit = limits.get(name) ?? step;
  return { limit, moreButton: button(t("Show more"), () => limits.set(name, limit + step)) };
}

/**
 * A row of buttons, at the right.
 * @param {...Child} buttons
 */
export const controls = (...buttons) => h("div.controls", buttons);

/**
 * @param {string} label @param {string} value @param {SelectOption[]} options
 * @param {(value: string) => unknown} choose
 */
export function select(label, value, options, choose) {
  const onchange = act((event) => choose(event.target.value));
  return h("select", { "aria-label": label, title: label, value, onchange },
    options.map(([option, text]) => h("option", { key: option, value: option }, text)),
  );
}

/**
 * A select of the server's terms, which also offers a stored value outside them.
 * @param {string} label @param {string} value @param {string[]} terms @param {(value: string) => unknown} choose
 */
export function termSelect(label, value, terms, choose) {
  const offered = [...new Set([...terms, value])];
  return select(label, value, offered.map((term) => [term, word(term)]), choose);
}

/** @param {string} label @param {Child} control */
export const labelled = (label, control) => h("label.labelled", h("span", label), control);

/**
 * A checkbox, or with `type: "radio"` a radio button.
 * @param {Child} label @param {Props} props
 */
export const choice = (label, props) =>
  h("label.choice", { key: props.name }, h("input", { type: "checkbox", ...props }), h("span.grow", label));
