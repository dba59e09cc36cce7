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
  const { seq, at, kind, change, summary } = record;
  const who = authorOf(record);
  const sentence = sentenceOf(record);
  return h("li", { key: seq },
    timeAgo(at),
    h("span.muted.clip", { title: who }, who),
    h("span.text", { title: kind, lang: sentence ? null : "en" }, markdownLine(sentence ?? summary)),
    h("span.muted.clip", { title: change }, change),
  );
}

/**
 * An edit of a file is recorded under whoever noticed it, who need not be its author.
 * @param {JournalRecord} record
 */
function authorOf({ kind, actor, session, sessionId }) {
  if (kind === "task.edit") return "";
  return actor === "agent" && sessionId ? nameOfSession(sessionId, session ?? word(actor)) : word(actor);
}
