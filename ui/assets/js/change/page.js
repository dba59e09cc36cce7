// One change: its phase, its next step, and the tabs with all else.
import { awaitsConfirmation, reviewHref } from "../cards/archive.js";
import { url } from "../core/api.js";
import { h } from "../core/dom.js";
import { commandLine } from "../core/format.js";
import { t } from "../core/i18n.js";
import { watched } from "../core/query.js";
import { href, hrefWith, route } from "../core/route.js";
import { phases } from "../core/terms.js";
import { controls, iconButton, linkButton } from "../parts/controls.js";
import { primary } from "../parts/decision.js";
import { callout, loaded, page } from "../parts/layout.js";
import { recordList } from "../parts/records.js";
import { badge, gitBranch, prose, termBadge } from "../parts/text.js";
import { complain, notify } from "../parts/toast.js";
import { documentsTab, specsTab } from "./files.js";
import { overviewTab } from "./overview.js";
import { nextStepText } from "./wording.js";

/** @import { Query } from "../core/query.js" */

/** @typedef {{ name: string, title: string, view: (details: ChangeDetails) => Child }} Tab */

/** @returns {Tab[]} */
const tabs = () => [
  { name: "", title: t("Overview"), view: overviewTab },
  { name: "documents", title: t("Documents"), view: documentsTab },
  { name: "specs", title: t("Spec diff"), view: specsTab },
  { name: "timeline", title: t("Timeline"), view: timelineTab },
];

/** @param {string} run */
export function changePage(run) {
  /** @type {Query<ChangeDetails>} */
  const details = watched(url("/api/change", { run }));
  const change = details.data?.summary;
  const title = h("span.crumbs", h("a", { href: href("changes") }, t("Changes")), h("span", change?.name));
  return page(title, change && headerBadges(change), loaded(details, changeView));
}

/** @param {Change} change */
const headerBadges = (change) => [
  gitBranch(change.branch),
  change.workflow && badge(change.workflow),
  change.status !== "active" && termBadge(change.status),
  linkButton(t("Review"), reviewHref(change.runId), awaitsConfirmation(change) ? primary : {}),
];

/** @param {ChangeDetails} details */
function changeView(details) {
  const all = tabs();
  const current = all.find((tab) => tab.name === route().params.tab) ?? all[0];
  const links = all.map((tab) => tabLink(tab, tab === current));
  return [stepper(details.summary), nextStep(details.summary), h("nav.tabs", links), current.view(details)];
}

/** @param {Tab} tab @param {boolean} isCurrent */
const tabLink = (tab, isCurrent) => h("a", { href: hrefWith({ tab: tab.name }), "aria-current": isCurrent }, tab.title);

/** @param {Change} change */
function stepper({ status, phase }) {
  const current = status === "archived" ? Infinity : Object.keys(phases()).indexOf(phase ?? "");
  /** @param {string} title @param {number} index */
  const step = (title, index) =>
    h("li", { "data-done": index < current, "aria-current": index === current ? "step" : null }, title);
  return h("ol.stepper", Object.values(phases()).map(step));
}

/** @param {Change} change */
function nextStep(change) {
  const { reason, argv, askUser } = change.nextAction;
  const told = h("details", h("summary.muted", t("What the agent is told")),
    h("div.stack", h("p.text", prose(reason)), argv && copyableCommand(commandLine(argv))),
  );
  return callout(askUser ? "warn" : "accent", h("div.strong", t("Next step")), h("p", nextStepText(change)), told);
}

/** @param {ChangeDetails} details */
function timelineTab({ summary, timeline, timelineCut }) {
  const older = href("journal", { change: summary.runId, before: timeline[0]?.seq });
  return [timelineCut && controls(linkButton(t("Older"), older)), recordList(timeline)];
}

/** @param {string} command */
function copyableCommand(command) {
  const copy = () => void navigator.clipboard.writeText(command).then(() => notify(t("Copied")), complain);
  return h("div.command", h("code", command), iconButton("copy", t("Copy"), copy));
}
