// The bugs that an agent has recorded on no node.
import { url } from "../core/api.js";
import { h } from "../core/dom.js";
import { asText } from "../core/format.js";
import { t } from "../core/i18n.js";
import { query } from "../core/query.js";
import { termSelect } from "../parts/controls.js";
import { loaded } from "../parts/layout.js";
import { note } from "../parts/text.js";
import { editTree } from "./edits.js";
import { assignButton, assigneeBadges, bugStatuses, findings } from "./items.js";

/**
 * What the inspector shows in the place of a node.
 * @param {Target} target
 */
export function looseBugs(target) {
  /** @param {{ items: WorkItem[] }} answer */
  const list = ({ items }) => {
    const bugs = items.filter((work) => work.nodeId === target.nodeId).map((work) => bugView(target, work.item));
    return bugs.length ? bugs : note(t("No open bugs or TODOs"));
  };
  return [h("h2.title", t("On no node")), loaded(query(url("/api/work", { view: target.view })), list)];
}

/** @param {Target} target @param {Item} bug */
function bugView(target, bug) {
  /** @param {string} status */
  const setStatus = (status) => editTree(target.view, () => [{ type: "update-bug", bug: { id: bug.id, status } }]);
  return h("div.item", { key: bug.id },
    h("p.text", asText(bug.title)),
    h("p.text.muted", asText(bug.desc)),
    findings(bug),
    h("div.item-meta",
      termSelect(t("Status"), bug.status ?? "open", bugStatuses, setStatus),
      assigneeBadges(bug),
      assignButton(target, "bug", bug),
    ),
  );
}
