// The review page: all that a person needs in order to confirm a change, or to send it back.
import { specsTab } from "../change/files.js";
import { issueRow } from "../change/wording.js";
import { get, url } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { href } from "../core/route.js";
import { button } from "../parts/controls.js";
import { box, loaded, page, section } from "../parts/layout.js";
import { gitBranch, markdownLine, termBadge } from "../parts/text.js";
import { notify } from "../parts/toast.js";
import { codeSection } from "./code.js";
import { heldReview, moveOn } from "./held.js";
import { proofSection } from "./proof.js";
import { Remarks } from "./remarks.js";
import { verdictBar } from "./verdict.js";

/** @param {string} run */
export function reviewPage(run) {
  const review = heldReview(run);
  const change = review.data?.change.summary;
  const title = h("span.crumbs",
    h("a", { href: href("changes") }, t("Changes")),
    h("a", { href: href("changes", { run }) }, change?.name),
    h("span", t("Review")),
  );
  const tools = change && [gitBranch(change.branch), button(t("Copy report"), () => copyReport(change))];
  const remarks = new Remarks(run);
  const created = () => change && moveOn(); // what an earlier visit has left is not being read
  return h("div.review", { key: run, created, onkeydown: sendBackOnCtrlEnter },
    page(title, tools, loaded(review, (data) => sections(data, remarks))),
    review.data && verdictBar(review.data, remarks),
  );
}

/** @param {KeyboardEvent} event */
function sendBackOnCtrlEnter(event) {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  /** @type {HTMLElement | null} */ (document.querySelector("[data-action=send-back]"))?.click();
}

/** @param {Change} change */
async function copyReport({ name }) {
  const { markdown } = await get(url("/api/change/report", { name }));
  await navigator.clipboard.writeText(markdown);
  notify(t("Copied"));
}

/** @param {Review} review @param {Remarks} remarks */
function sections(review, remarks) {
  const { goal, proof, notes, change } = review;
  const altersSpecs = change.specs.length + change.specIssues.length > 0;
  return [
    goal && section(t("Goal"), null, h("p.text", markdownLine(goal))),
    warningsSection(change),
    proofSection(proof),
    codeSection(review, remarks),
    altersSpecs && section(t("Spec diff"), change.specs.length, specsTab(change)),
    notes.length > 0 && section(t("Decisions and remarks"), notes.length, box(notes.map(noteRow))),
  ];
}

/**
 * What stops no archive, and so is for the reviewer to weigh.
 * @param {ChangeDetails} change
 */
function warningsSection({ summary, guard }) {
  const warnings = guard?.issues?.filter((issue) => issue.warning) ?? [];
  if (summary.status !== "active" || !warnings.length) return null;
  return section(t("Warnings"), warnings.length, box(warnings.map(issueRow)));
}

/** @param {Note} note */
const noteRow = ({ id, kind, text }) =>
  h("div.line", { key: id }, h("span.grow.text", markdownLine(text)), termBadge(kind));
