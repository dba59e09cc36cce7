// Two versions of a value, side by side.
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { plain } from "../core/words.js";

/** @param {Value | null} side @param {(value: unknown) => string} show */
const linesOf = (side, show) => (!side?.present ? [] : side.truncated ? [`${side.preview}…`] : show(side.value).split("\n"));

/** Marks the lines that the other side lacks. @param {[string, Value]} left @param {[string, Value]} right */
export function compare(left, right) {
  // Where the difference lies in a field that the plain wording leaves out, show everything.
  const alike = linesOf(left[1], plain).join("\n") === linesOf(right[1], plain).join("\n");
  const show = alike ? (/** @type {unknown} */ value) => JSON.stringify(value ?? null, null, 1) : plain;
  const sides = [linesOf(left[1], show), linesOf(right[1], show)];
  return h("div.compare", [left[0], right[0]].map((name, i) => h("div", h("h4", name),
    sides[i].length ? sides[i].map((line) => h("div.text", { "data-differs": !sides[1 - i].includes(line) }, line)) : h("div.muted", t("Nothing")))));
}
