// The lines of a diff, with their numbers.
import { focus, h } from "../core/dom.js";
import { language, t } from "../core/i18n.js";
import { badge } from "./text.js";

/**
 * What a review adds to a diff.
 * @typedef {object} Margin
 * @property {(line: DiffLine) => void} pick what a click on a line's number does
 * @property {(line: DiffLine) => Child} below
 */

/**
 * A review may have thousands of rows on the page, and is drawn again at each keystroke.
 * @type {WeakMap<DiffLine[], { language: string, rows: VNode[] }>}
 */
const drawn = new WeakMap();

/** @param {DiffLine[]} lines @param {Margin} [margin] */
export function diffView(lines, margin) {
  const rows = rowsOf(lines, margin?.pick);
  return h("div.diff", rows.map((row, i) => [row, margin?.below(lines[i])]));
}

/** @param {DiffLine[]} lines @param {Margin["pick"]} [pick] */
function rowsOf(lines, pick) {
  const known = drawn.get(lines);
  if (known?.language === language()) return known.rows;
  const firstEdit = lines.find((line) => line.op !== " ");
  const rows = lines.map((line) => h("div", { "data-op": line.op },
    gutter(line, pick, line === firstEdit),
    h("span.op", line.op),
    h("span.text", spelledOut(line.text)),
  ));
  drawn.set(lines, { language: language(), rows });
  return rows;
}

/**
 * Names the characters that draw nothing or turn the text around, since they can make code read as other code.
 * @param {string} text
 */
function spelledOut(text) {
  const parts = text.split(/((?!\t)[\p{Cc}\p{Bidi_Control}\u200b\u2028\u2029\ufeff\u{e0000}-\u{e007f}])/u);
  /** @param {string} character */
  const nameOf = (character) => `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
  return parts.map((part, i) => (i % 2 ? badge(nameOf(part), "warn") : part));
}

/**
 * Tab stops at one line of a diff, and the arrows go on from there.
 * @param {DiffLine} line @param {Margin["pick"] | undefined} pick @param {boolean} isTabStop
 */
function gutter(line, pick, isTabStop) {
  const numbers = [h("span", line.before), h("span", line.after)];
  if (!pick || !(line.before || line.after)) return h("span.numbers", numbers);
  const props = { title: t("Remark on this line"), tabindex: isTabStop ? 0 : -1, onclick: () => pick(line), onkeydown };
  return h("button.numbers", props, numbers);
}

/** @param {KeyboardEvent} event */
function onkeydown(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const from = /** @type {HTMLElement} */ (event.target);
  const gutters = [...(from.closest(".diff")?.querySelectorAll("button.numbers") ?? [])];
  /** @type {HTMLElement | undefined} */ (gutters[gutters.indexOf(from) + step])?.focus();
}

/**
 * Gives the focus back to the line that something stands below.
 * @param {Element} below
 */
export function focusLineAbove(below) {
  let row = below.previousElementSibling;
  while (row && !row.matches("[data-op]")) row = row.previousElementSibling;
  focus(".numbers", row);
}
