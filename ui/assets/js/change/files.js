// The tabs that show a change's files: its documents, and what archive will do to the specs.
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { diffView } from "../parts/diff.js";
import { icon } from "../parts/icons.js";
import { box, callout, empty } from "../parts/layout.js";
import { markdown } from "../parts/markdown.js";
import { issueRow } from "./wording.js";

/** @param {ChangeDetails} details */
export function documentsTab({ documents }) {
  if (documents.length) return documents.map(documentBox);
  return empty(
    t("No documents yet"),
    t("The proposal, design, plan and report appear here as the agent writes them."),
  );
}

/** @param {ChangeDetails["documents"][number]} document */
const documentBox = ({ path, html, problem }) => fileBox(path, [
  problem && callout("warn", h("div.strong", t("Not all of this document could be read.")), h("div.text", problem)),
  markdown(html),
]);

/** @param {ChangeDetails} details */
export function specsTab({ summary, specs, specIssues }) {
  if (!specs.length && !specIssues?.length) {
    if (summary.status !== "active") return empty(t("No spec changed"), t("This change had no delta spec."));
    return empty(t("No spec will change"), t("What archive will merge from this change's `specs/` folder shows here."));
  }
  return [
    !!specIssues?.length && box(specIssues.map(issueRow)),
    specs.map(({ path, diff }) => fileBox(path, diffView(diff))),
  ];
}

/** @param {string} path @param {Child} content */
const fileBox = (path, content) =>
  h("div.box", { key: path }, h("div.box-header", icon("file"), h("span.text", path)), content);
