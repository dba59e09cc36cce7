// A change's evidence: whether it is current, and each check that has run, with its log.
import { fetchText, url } from "../core/api.js";
import { h } from "../core/dom.js";
import { commandLine, duration } from "../core/format.js";
import { t } from "../core/i18n.js";
import { query } from "../core/query.js";
import { phases } from "../core/terms.js";
import { box, loaded, section } from "../parts/layout.js";
import { badge, note, pathList, prose, termBadge, timeAgo } from "../parts/text.js";

const maxLogLength = 200_000;
const terminalCodes = /\x1b\[[\d;]*[A-Za-z]/g;

/**
 * The records whose logs are unfolded. Only those are fetched.
 * @type {Set<number>}
 */
const openLogs = new Set();

/** @param {Evidence} evidence */
export function evidenceSection({ verdicts, records }) {
  const rows = [
    Object.entries(verdicts ?? {}).map(([scope, verdict]) => verdictRow(scope, verdict)),
    records.map(checkRow),
    !records.length && h("div.line", note(t("No check has run. `comet check run` records one."))),
  ];
  return section(t("Evidence"), null, box(rows));
}

/** @param {string} scope */
const scopeName = (scope) => phases()[scope] ?? scope;

/** @param {string} scope @param {EvidenceVerdict} verdict */
function verdictRow(scope, { status, reason, changed }) {
  return h("div.line",
    h("span.strong.scope", scopeName(scope)),
    h("div.grow.stack", h("div.text", prose(reason)), pathList(changed)),
    termBadge(status),
  );
}

/** @param {CheckRecord} record */
function checkRow(record) {
  const { sequence } = record;
  const open = openLogs.has(sequence);
  /** @param {Event & { target: HTMLDetailsElement }} event */
  const ontoggle = (event) => (event.target.open ? openLogs.add(sequence) : openLogs.delete(sequence));
  return h("details.run", { key: sequence, open, ontoggle }, checkSummary(record), open && checkLog(record));
}

/** @param {CheckRecord} record */
function checkSummary({ scope, argv, reusedFrom, durationMs, timestamp, exitCode }) {
  return h("summary.line",
    h("span.muted.scope", scopeName(scope)),
    h("code.grow.clip", commandLine(argv)),
    h("span.muted", reusedFrom ? t("reused") : duration(durationMs)),
    timeAgo(timestamp),
    exitBadge(exitCode),
  );
}

/** @param {number | null} exitCode */
function exitBadge(exitCode) {
  if (exitCode === null) return badge(t("No result"), "warn");
  if (exitCode) return badge(t("Exit {code}", { code: exitCode }), "bad");
  return termBadge("passed");
}

/** @param {CheckRecord} record */
function checkLog({ sequence, logRef }) {
  if (!logRef) return h("pre.log", t("This record has no log."));
  const path = url("/api/change/log", { id: sequence });
  return loaded(query(path, () => fetchText(path)), logView);
}

/**
 * Shows the end of a long log, without the terminal's colour codes.
 * @param {string} log
 */
function logView(log) {
  const end = log.slice(-maxLogLength).replace(terminalCodes, "");
  return h("pre.log", { tabindex: 0 }, log.length > maxLogLength && "…\n", end || t("The check printed nothing."));
}
