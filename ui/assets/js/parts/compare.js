// Two versions of a value, side by side.
import { h } from "../core/dom.js";
import { asText } from "../core/format.js";
import { t } from "../core/i18n.js";
import { currentView } from "../core/project.js";
import { treeOf } from "../map/tree.js";

/** @typedef {[name: string, value: Value]} Side */

/** @param {unknown} value */
const asJSON = (value) => JSON.stringify(value ?? null, null, 1);

/**
 * A value as entries: a list's own, or a text's lines.
 * @param {Value | null} side @returns {unknown[]}
 */
function entriesOf(side) {
  if (!side?.present) return [];
  if (side.truncated) return [`${side.preview}…`];
  if (side.title) return [t("under {parent}", { parent: side.title })];
  if (typeof side.value === "string") return side.value.split("\n");
  return Array.isArray(side.value) ? side.value : [side.value];
}

/**
 * A flow is told by its nodes' titles, as far as this map has them.
 * @param {any} entry
 */
function inWords(entry) {
  if (!entry?.from || !entry.to || entry.text || entry.title) return asText(entry);
  const nodes = treeOf(currentView()).data?.byId;
  const ends = [entry.from, entry.to].map((id) => nodes?.get(id)?.title ?? id).join(" → ");
  return entry.label ? `${ends} · ${entry.label}` : ends;
}

/**
 * The entries that have no equal among the others. Each of those matches once.
 * @param {unknown[]} entries @param {unknown[]} others
 */
function unmatched(entries, others) {
  const equals = Map.groupBy(others, asJSON);
  return entries.filter((entry) => equals.get(asJSON(entry))?.pop() === undefined);
}

/**
 * Shows the entries that differ, and counts the rest. If only their order does, it shows all.
 * @param {Side} leftSide @param {Side} rightSide
 */
export function compare([leftName, leftValue], [rightName, rightValue]) {
  const left = entriesOf(leftValue);
  const right = entriesOf(rightValue);
  const onlyLeft = unmatched(left, right);
  const onlyRight = unmatched(right, left);
  if (!onlyLeft.length && !onlyRight.length) {
    return h("div.compare", column(leftName, left.map(inWords), 0), column(rightName, right.map(inWords), 0));
  }
  const sameCount = left.length - onlyLeft.length;
  return h("div.compare",
    column(leftName, toldApart(onlyLeft, onlyRight), sameCount),
    column(rightName, toldApart(onlyRight, onlyLeft), sameCount),
  );
}

/**
 * Where the difference lies in a field that the plain wording leaves out, an entry shows everything.
 * @param {unknown[]} entries @param {unknown[]} others
 */
function toldApart(entries, others) {
  const otherWords = new Set(others.map(inWords));
  return entries.map((entry) => (otherWords.has(inWords(entry)) ? asJSON(entry) : inWords(entry)));
}

/** @param {string} name @param {string[]} lines @param {number} sameCount */
const column = (name, lines, sameCount) => h("div",
  h("h4", name),
  lines.map((line) => h("div.text", line)),
  !lines.length && !sameCount && h("div.muted", t("Nothing")),
  sameCount > 0 && h("div.muted", t("The same on both sides: {count}", { count: sameCount })),
);

/** @param {string} caption @param {Side} left @param {Side} right */
export const compareField = (caption, left, right) => [h("p.muted", caption), compare(left, right)];
