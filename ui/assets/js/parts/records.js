// Journal records, as a list.
import { h } from "../core/dom.js";
import { nameOfSession } from "../core/project.js";
import { word } from "../core/terms.js";
import { sentenceOf } from "./sentences.js";
import { markdownLine, timeAgo } from "./text.js";

/** @param {JournalRecord[]} records */
export const recordList = (records) => h("ol.records", records.map(recordRow));

/** @param {JournalRecord} record */
function recordRow(record) {
  const { seq, at, kind, change, summary, session, sessionId, actor } = record;
  const who = actor === "agent" && sessionId ? nameOfSession(sessionId, session ?? word(actor)) : word(actor);
  const sentence = sentenceOf(record);
  return h("li", { key: seq },
    timeAgo(at),
    h("span.muted.clip", { title: who }, who),
    h("span.text", { title: kind, lang: sentence ? null : "en" }, markdownLine(sentence ?? summary)),
    h("span.muted.clip", { title: change }, change),
  );
}
