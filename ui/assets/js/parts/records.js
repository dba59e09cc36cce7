// Journal records, as a list.
import { h } from "../core/dom.js";
import { word } from "../core/words.js";
import { prose, when } from "./widgets.js";

/** @param {JournalRecord[]} records */
export const recordList = (records) => h("ol.records", records.map((record) => h("li", { key: record.seq },
  when(record.at), h("code.kind", record.kind), h("span.text", record.change && h("span.strong", record.change, " "), prose(record.summary)),
  h("span.muted.clip", record.session || word(record.actor)))));
