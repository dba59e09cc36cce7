// What `comet why` knows of the files that a node owns: their rules, and the changes that made them what they are.
import { url } from "../core/api.js";
import { h } from "../core/dom.js";
import { language, t } from "../core/i18n.js";
import { query } from "../core/query.js";
import { growingList } from "../parts/controls.js";
import { problem, section } from "../parts/layout.js";
import { markdownLine, note, termBadge } from "../parts/text.js";

/** @import { Query } from "../core/query.js" */

const changesPerStep = 5;

/** @param {Target} target */
export function historySections({ view, nodeId }) {
  const { limit, moreButton } = growingList(`history ${nodeId}`, changesPerStep);
  /** @type {Query<Why>} */
  const { data, error } = query(url("/api/why", { view, id: nodeId, limit }));
  if (!data) return error && section(t("History"), null, problem(error));
  const notes = [...data.rules, ...data.notes];
  return [
    notes.length > 0 && section(t("Rules and notes"), notes.length, notes.map(noteRow)),
    data.changes.length + data.unknown.length > 0 && section(t("History"), null,
      data.changes.map(pastChange),
      data.unknown.map(note),
      data.omitted.changes > 0 && h("div", moreButton),
    ),
  ];
}

/** @param {Note} note */
const noteRow = ({ kind, text }) => h("p.text", termBadge(kind), " ", markdownLine(text));

/** @param {PastChange} change */
function pastChange({ dir, name, date, summary, reason, notes }) {
  const day = date && new Date(`${date}T00:00`).toLocaleDateString(language(), { dateStyle: "medium" });
  return h("div.item", { key: dir },
    h("div.row", h("span.strong.grow.clip", name), h("time.muted", { datetime: date }, day)),
    h("p.text", markdownLine(summary)),
    reason && h("p.text.muted", markdownLine(reason)),
    notes.map(noteRow),
  );
}
