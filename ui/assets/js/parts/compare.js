// Two versions of a value, side by side.
import { h } from "../core/dom.js";
import { asText } from "../core/format.js";
import { t } from "../core/i18n.js";

/** @typedef {[name: string, value: Value]} Side */

/** @param {unknown} value */
const asJSON = (value) => JSON.stringify(value ?? null, null, 1);

/** @param {Value | null} side @param {(value: unknown) => string} format */
function linesOf(side, format) {
  if (!side?.present) return [];
  if (side.truncated) return [`${side.preview}…`];
  return format(side.value).split("\n");
}

/** @param {Side} leftSide @param {Side} rightSide */
export function compare([leftName, left], [rightName, right]) {
  // Where the difference lies in a field that the plain wording leaves out, show everything.
  const readAlike = linesOf(left, asText).join("\n") === linesOf(right, asText).join("\n");
  const format = readAlike ? asJSON : asText;
  const leftLines = linesOf(left, format);
  const rightLines = linesOf(right, format);
  return h("div.compare", column(leftName, leftLines, rightLines), column(rightName, rightLines, leftLines));
}

/**
 * Marks the lines that the other side lacks.
 * @param {string} name @param {string[]} lines @param {string[]} otherLines
 */
function column(name, lines, otherLines) {
  const rows = lines.map((line) => h("div.text", { "data-differs": !otherLines.includes(line) }, line));
  return h("div", h("h4", name), rows.length ? rows : h("div.muted", t("Nothing")));
}

/** @param {string} caption @param {Side} left @param {Side} right */
export const compareField = (caption, left, right) => [h("p.muted", caption), compare(left, right)];
