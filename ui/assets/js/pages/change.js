// One change: its next step, tasks, guard, evidence, documents, spec diff and timeline.
import { fetchText, url } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { query } from "../core/query.js";
import { href, hrefWith, route } from "../core/route.js";
import { commandLine, phases, plain } from "../core/words.js";
import { confirmArchive } from "../parts/decisions.js";
import { icon } from "../parts/icons.js";
import { recordList } from "../parts/records.js";
import { badge, branch, command, empty, facts, loaded, note, page, paths, prose, section, termBadge, when } from "../parts/widgets.js";

const listedTasks = 500;

/** @param {Change} change */
export const progress = ({ progress: { completed, total } }) =>
  h("div.row", h("progress.grow", { max: total, value: completed, "aria-label": t("Tasks") }), h("span.muted", `${completed}/${total}`));

/** The server words each step for the agent; the one that is the reader's own is worded here. @param {Change} change */
export const nextStepText = ({ nextAction }) => (nextAction.kind === "confirm-archive" ? t("Verification passed. Confirm, and the agent can archive it.") : nextAction.reason);

/** @param {string} run */
export function changePage(run) {
  /** @type {import("../core/query.js").Query<ChangeDetail>} */
  const change = query(url("/api/change", { run }));
  const summary = change.data?.summary;
  /** @type {[string, string, (detail: ChangeDetail) => Child][]} */
  const tabs = [["", t("Overview"), overviewTab], ["documents", t("Documents"), documentsTab], ["specs", t("Spec diff"), specsTab], ["timeline", t("Timeline"), (detail) => recordList(detail.timeline)]];
  const current = tabs.find(([name]) => name === route().params.tab) ?? tabs[0];
  return page(h("span.crumbs", h("a", { href: href("changes") }, t("Changes")), h("span", summary?.name)),
    summary && [branch(summary.branch), summary.workflow && badge(summary.workflow), summary.status !== "active" && termBadge(summary.status)],
    loaded(change, (detail) => [
      stepper(detail.summary), nextStep(detail),
      h("nav.tabs", tabs.map((tab) => h("a", { href: hrefWith({ tab: tab[0] }), "aria-current": tab === current }, tab[1]))),
      current[2](detail),
    ]));
}

/** @param {Change} change */
function stepper(change) {
  const at = change.status === "archived" ? Infinity : Object.keys(phases()).indexOf(change.phase ?? "");
  return h("ol.stepper", Object.values(phases()).map((name, i) => h("li", { "data-done": i < at, "aria-current": i === at ? "step" : null }, name)));
}

/** @param {ChangeDetail} detail */
function nextStep({ summary, stateVersion }) {
  const { kind, argv, askUser } = summary.nextAction;
  return h("div.callout", { "data-tone": askUser ? "warn" : "accent" }, h("div.strong", t("Next step")), h("p.text", prose(nextStepText(summary))),
    kind === "confirm-archive" ? h("div.controls", confirmArchive(summary, stateVersion)) : argv && command(argv));
}

/** @param {Issue[] | null} issues */
const issueRows = (issues) => (issues ?? []).map((issue) => h("div.line", h("span.tinted", { "data-tone": issue.warning ? "warn" : "bad" }, icon(issue.warning ? "circle" : "close")),
  h("div.grow", h("div.text", prose(issue.message)), note(issue.remediation ?? issue.hint ?? ""))));

/** @param {ChangeDetail} detail */
const overviewTab = ({ summary, tasks, guard, evidence, configuration }) => [
  section(t("Tasks"), tasks.length && `${summary.progress.completed}/${summary.progress.total}`, tasks.length
    ? h("div.box", tasks.slice(0, listedTasks).map((task) => h("div.line", { "data-closed": task.completed },
      h("span.tinted", { "data-tone": task.completed ? "good" : "plain", role: "img", "aria-label": task.completed ? t("Done") : t("Pending") }, icon(task.completed ? "check" : "circle")), h("span.text", prose(task.text)))))
    : note(t("No tasks yet. They come from the checkboxes in `tasks.md`.")),
  tasks.length > listedTasks && note(t("{count} more are in `tasks.md`.", { count: tasks.length - listedTasks }))),
  !!guard?.total && section(t("Guard"), `${guard.passed}/${guard.total}`, h("div.box", guard.issues?.length ? issueRows(guard.issues)
    : h("div.line", h("span.tinted", { "data-tone": "good" }, icon("check")), t("Every check of this phase passes.")))),
  section(t("Evidence"), null, h("div.box",
    Object.entries(evidence.verdicts ?? {}).map(([scope, { status, reason, changed }]) => h("div.line", h("span.strong.scope", phases()[scope] ?? scope),
      h("div.grow.stack", h("div.text", prose(reason)), paths(changed)), termBadge(status))),
    evidence.records.map(checkRun),
    !evidence.records.length && h("div.line", note(t("No check has run. `comet check run` records one."))))),
  h("details", h("summary", t("Configuration")), facts(Object.entries(configuration ?? {}).map(([name, value]) => [name, plain(value)]))),
];

/** The logs that are unfolded; only those are fetched. @type {Set<number>} */
const openLogs = new Set();

/** @param {CheckRecord} record */
const checkRun = ({ sequence, scope, argv, exitCode, durationMs, timestamp, logRef, reusedFrom }) =>
  h("details.run", { key: sequence, open: openLogs.has(sequence), ontoggle: (/** @type {any} */ event) => (event.target.open ? openLogs.add(sequence) : openLogs.delete(sequence)) },
    h("summary.line", h("span.muted.scope", phases()[scope] ?? scope), h("code.grow.clip", commandLine(argv)),
      h("span.muted", reusedFrom ? t("reused") : durationMs < 1000 ? `${durationMs} ms` : `${(durationMs / 1000).toFixed(1)} s`), when(timestamp),
      exitCode === null ? badge(t("No result"), "warn") : exitCode ? badge(t("Exit {code}", { code: exitCode }), "bad") : termBadge("passed")),
    openLogs.has(sequence) && (logRef ? loaded(logOf(sequence), logView) : h("pre.log", t("This record has no log."))));

/** @param {number} id */
function logOf(id) {
  const path = url("/api/change/log", { id });
  return query(path, () => fetchText(path));
}

/** Shows the end of a long log, without the terminal's colour codes. @param {string} log */
const logView = (log) => h("pre.log", { tabindex: 0 }, log.length > 200_000 && "…\n", log.slice(-200_000).replace(/\x1b\[[\d;]*[A-Za-z]/g, "") || t("The check printed nothing."));

/** The page's only markup from outside: Markdown that the server rendered without raw HTML. @param {string} html */
const markdown = (html) => h("div.markdown", {
  key: html,
  created: (/** @type {Element} */ element) => {
    element.innerHTML = html;
    for (const link of element.querySelectorAll("a")) {
      if (/^(https?|mailto):/i.test(link.getAttribute("href") ?? "")) Object.assign(link, { target: "_blank", rel: "noopener noreferrer" });
      else link.removeAttribute("href"); // the server has no page for a file of the project
    }
  },
});

/** @param {ChangeDetail} detail */
const documentsTab = ({ documents }) => (documents.length
  ? documents.map(({ path, html }) => h("div.box", { key: path }, h("div.box-header", icon("file"), h("span.text", path)), markdown(html)))
  : empty(t("No documents yet"), t("The proposal, design, plan and report appear here as the agent writes them.")));

/** @param {ChangeDetail} detail */
const specsTab = ({ specs, specIssues }) => [
  !!specIssues?.length && h("div.box", issueRows(specIssues)),
  specs.map(({ path, diff }) => h("div.box", { key: path }, h("div.box-header", icon("file"), h("span.text", path)),
    h("div.diff", diff.map(({ op, text }) => h("div", { "data-op": op }, h("span", op), h("span.text", text)))))),
  !specs.length && !specIssues?.length && empty(t("No spec will change"), t("What archive will merge from this change's `specs/` folder shows here.")),
];
