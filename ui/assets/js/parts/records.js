// Journal records, as a list.
import { h } from "../core/dom.js";
import { word } from "../core/terms.js";
import { prose, timeAgo } from "./text.js";

/** @param {JournalRecord[]} records */
export const recordList = (records) => h("ol.records", records.map(recordRow));

/** @param {JournalRecord} record */
function recordRow({ seq, at, kind, change, summary, session, actor }) {
  return h("li", { key: seq },
    timeAgo(at),
    h("code.kind", kind),
    h("span.text", change && h("span.strong", change, " "), prose(summary)),
    h("span.muted.clip", session || word(actor)),
  );
}
