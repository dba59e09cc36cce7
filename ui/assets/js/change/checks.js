// A change's evidence: whether it holds, and each check with its failing tests and its log.
import { fetchText, url } from "../core/api.js";
import { h } from "../core/dom.js";
import { commandLine, duration } from "../core/format.js";
import { t } from "../core/i18n.js";
import { query, watched } from "../core/query.js";
import { phases } from "../core/terms.js";
import { growingList } from "../parts/controls.js";
import { tintedIcon } from "../parts/icons.js";
import { box, loaded, section } from "../parts/layout.js";
import { aside, badge, note, pathList, prose, timeAgo } from "../parts/text.js";

const checksPerStep = 20;
const maxLogLength = 200_000;
const terminalCodes = /\x1b\[[\d;]*[A-Za-z]/g;

/**
 * Whether each check is unfolded. Only then is its log fetched.
 * @type {Map<number, boolean>}
 */
const unfolded = new Map();

/** @param {ChangeDetails} details */
export function evidenceSection({ summary, evidence }) {
  const { limit, moreButton } = growingList(`checks ${summary.runId}`, checksPerStep);
  /** @param {{ checks: Check[], more: boolean }} answer */
  const history = ({ checks, more }) => [
    checks.map((check) => checkRow(check, check.sequence === summary.check?.sequence)),
    !checks.length && h("div.line.muted", t("No check has run.")),
    more && h("div.box-footer", h("span.muted.grow", t("There are older checks.")), moreButton),
  ];
  return section(t("Evidence"), null, box(
    Object.entries(evidence.verdicts ?? {}).map(([scope, verdict]) => verdictRow(scope, verdict, summary.check)),
    loaded(watched(url("/api/change/checks", { run: summary.runId, limit })), history),
  ));
}

/** @param {string} scope */
const scopeName = (scope) => phases()[scope] ?? scope;

/** @param {EvidenceVerdict} verdict @returns {Record<string, string>} */
function causes({ about, reason }) {
  const command = commandLine(about ?? []);
  return {
    unrun: about ? t("`{command}` has not run.", { command }) : t("No check has run."),
    unfinished: t("`{command}` has not finished.", { command }),
    failed: t("`{command}` failed.", { command }),
    stale: t("Files have changed since `{command}` ran.", { command }),
    disturbed: t("Files changed while `{command}` ran.", { command }),
    elsewhere: t("`{command}` ran in another folder, or on another system.", { command }),
    lapsed: t("The result of `{command}` has lapsed.", { command }),
    settings: t("The checks' settings are wrong: {reason}", { reason }),
  };
}

/** @param {string} scope @param {EvidenceVerdict} verdict @param {Check | undefined} check */
function verdictRow(scope, verdict, check) {
  const words = verdict.cause ? causes(verdict)[verdict.cause] : t("The checks passed on the present content.");
  return h("div.line",
    h("span.strong.scope", scopeName(scope)),
    h("div.grow.stack", h("div.text", prose(words)), pathList(verdict.changed)),
    verdictBadge(verdict, check),
  );
}

/** @param {EvidenceVerdict} verdict @param {Check | undefined} check */
function verdictBadge({ cause }, check) {
  if (!cause) return badge(t("Current"), "good");
  if (cause === "failed") return badge(t("Failed"), "bad");
  if (cause === "unfinished" && check?.outcome === "running") return outcomeBadge(check);
  return badge(t("Needs a run"), "warn");
}

/** @returns {Record<Check["outcome"], { alone: string, ofCheck: string, tone: Tone }>} */
const outcomes = () => ({
  running: { alone: t("Running"), ofCheck: t("Check running"), tone: "accent" },
  passed: { alone: t("Passed"), ofCheck: t("Check passed"), tone: "good" },
  failed: { alone: t("Failed"), ofCheck: t("Check failed"), tone: "bad" },
  interrupted: { alone: t("Interrupted"), ofCheck: t("Check interrupted"), tone: "warn" },
});

/** @param {Check} check */
const outcomeBadge = ({ outcome }) => badge(outcomes()[outcome].alone, outcomes()[outcome].tone);

/**
 * For a place that says nothing else of checks.
 * @param {Check} check
 */
export const checkBadge = ({ outcome }) => badge(outcomes()[outcome].ofCheck, outcomes()[outcome].tone);

/** @param {Check} check @param {boolean} isTelling whether it is the one that the change's card speaks of */
function checkRow(check, isTelling) {
  const { sequence, outcome } = check;
  const open = unfolded.get(sequence) ?? (isTelling && outcome !== "passed");
  /** @param {Event & { target: HTMLDetailsElement }} event */
  const ontoggle = (event) => unfolded.set(sequence, event.target.open);
  const content = open && [failures(check), log(check)];
  return h("details.run", { key: sequence, open, ontoggle }, checkSummary(check), content);
}

/** @param {Check} check */
function checkSummary(check) {
  const { scope, argv, reusedFrom, durationMs, timestamp, exitCode } = check;
  return h("summary.line",
    h("span.muted.scope", scopeName(scope)),
    h("code.grow.clip", commandLine(argv)),
    !!exitCode && h("span.muted", t("Exit {code}", { code: exitCode })),
    exitCode !== null && h("span.muted", reusedFrom ? t("reused") : duration(durationMs)),
    timeAgo(timestamp),
    outcomeBadge(check),
  );
}

/** @param {Check} check */
function failures({ failures = [], failureCount = 0 }) {
  const unnamed = failureCount - failures.length;
  return [failures.map(failureRow), unnamed > 0 && h("div.line.muted", t("{count} more", { count: unnamed }))];
}

/** @param {FailedTest} failure */
const failureRow = ({ suite, test, place, output }) => h("div.line.failure",
  tintedIcon("close", "bad"),
  h("div.grow",
    h("div.text", h("span.strong", test || t("Does not build")), aside(place || suite)),
    output && h("pre.text.muted", output),
  ),
);

/** @param {Check} check */
function log({ sequence, logRef, outcome }) {
  if (!logRef) return h("div.line", note(t("This record has no log.")));
  const address = url("/api/change/log", { id: sequence });
  const isRunning = outcome === "running";
  const answer = (isRunning ? watched : query)(address, () => fetchText(address));
  return loaded(answer, (text) => logView(text, address, isRunning));
}

/**
 * Shows the end of a log, without the terminal's colour codes.
 * @param {string} text @param {string} address @param {boolean} isRunning
 */
function logView(text, address, isRunning) {
  const end = text.slice(-maxLogLength).replace(terminalCodes, "");
  const silence = isRunning ? t("Nothing is printed yet.") : t("The check printed nothing.");
  return [
    h("div.log", { tabindex: 0 }, h("pre", end || silence)),
    h("div.box-footer",
      h("span.muted.grow", text.length > maxLogLength && t("This is the end of a long log.")),
      h("a", { href: address, target: "_blank" }, t("Open the whole log")),
    ),
  ];
}
