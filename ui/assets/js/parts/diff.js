// The lines of a diff, with their numbers.
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";

/** @param {DiffLine[]} lines @param {(line: DiffLine) => void} [pick] what a click on a line's number does */
export const diffView = (lines, pick) => h("div.diff", lines.map((line) => diffRow(line, pick)));

/** @param {DiffLine} line @param {(line: DiffLine) => void} [pick] */
function diffRow(line, pick) {
  const { op, text, before, after } = line;
  const numbers = [h("span", before), h("span", after)];
  const canBePicked = pick && (before || after);
  const gutter = canBePicked
    ? h("button.numbers", { title: t("Remark on this line"), tabindex: -1, onclick: () => pick(line) }, numbers)
    : h("span.numbers", numbers);
  return h("div", { "data-op": op }, gutter, h("span.op", op), h("span.text", text));
}
