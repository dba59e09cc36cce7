// One change: its phase, its next step, and the tabs with all else.
import { awaitsConfirmation, confirmArchiveButton, reviewHref } from "../cards/archive.js";
import { url } from "../core/api.js";
import { h } from "../core/dom.js";
import { commandLine } from "../core/format.js";
import { t } from "../core/i18n.js";
import { query } from "../core/query.js";
import { href, hrefWith, route } from "../core/route.js";
import { phases } from "../core/terms.js";
import { controls, iconButton, linkButton } from "../parts/controls.js";
import { callout, loaded, page } from "../parts/layout.js";
import { recordList } from "../parts/records.js";
import { badge, gitBranch, prose, termBadge } from "../parts/text.js";
import { complain, notify } from "../parts/toast.js";
import { documentsTab, specsTab } from "./files.js";
import { overviewTab } from "./overview.js";

/** @import { Query } from "../core/query.js" */

/** @typedef {{ name: string, title: string, view: (details: ChangeDetails) => Child }} Tab */

/** @returns {Tab[]} */
const tabs = () => [
  { name: "", title: t("Overview"), view: overviewTab },
  { name: "documents", title: t("Documents"), view: documentsTab },
  { name: "specs", title: t("Spec diff"), view: specsTab },
  { name: "timeline", title: t("Timeline"), view: (details) => recordList(details.timeline) },
];

/** @param {string} run */
export function changePage(run) {
  /** @type {Query<ChangeDetails>} */
  const details = query(url("/api/change", { run }));
  const change = details.data?.summary;
  const title = h("span.crumbs", h("a", { href: href("changes") }, t("Changes")), h("span", change?.name));
  return page(title, change && headerBadges(change), loaded(details, changeView));
}

/** @param {Change} change */
const headerBadges = ({ runId, branch, workflow, status }) => [
  gitBranch(branch),
  workflow && badge(workflow),
  status !== "active" && termBadge(status),
  status === "active" && linkButton(t("Review"), reviewHref(runId)),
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

/**
 * The server words each step for the agent; the one that is the reader's own is worded here.
 * @param {Change} change
 */
export function nextStepText(change) {
  if (awaitsConfirmation(change)) return t("Verification passed. Confirm, and the agent can archive it.");
  return change.nextAction.reason;
}

/** @param {Change} change */
function nextStep(change) {
  return callout(change.nextAction.askUser ? "warn" : "accent",
    h("div.strong", t("Next step")),
    h("p.text", prose(nextStepText(change))),
    nextStepAction(change),
  );
}

/** @param {Change} change */
function nextStepAction(change) {
  if (awaitsConfirmation(change)) return controls(confirmArchiveButton(change));
  const { argv } = change.nextAction;
  return argv && copyableCommand(commandLine(argv));
}

/** @param {string} command */
function copyableCommand(command) {
  const copy = () => void navigator.clipboard.writeText(command).then(() => notify(t("Copied")), complain);
  return h("div.command", h("code", command), iconButton("copy", t("Copy"), copy));
}
