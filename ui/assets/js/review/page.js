// The review page: all that a person needs in order to confirm a change, or to send it back.
import { specsTab } from "../change/files.js";
import { get, url } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { query } from "../core/query.js";
import { href } from "../core/route.js";
import { button } from "../parts/controls.js";
import { box, loaded, page, section } from "../parts/layout.js";
import { gitBranch, prose, termBadge } from "../parts/text.js";
import { notify } from "../parts/toast.js";
import { codeSection } from "./code.js";
import { proofSection } from "./proof.js";
import { verdictBar } from "./verdict.js";

/** @import { Query } from "../core/query.js" */

/** @param {string} run */
export function reviewPage(run) {
  /** @type {Query<Review>} */
  const review = query(url("/api/change/review", { run }));
  const change = review.data?.change.summary;
  const title = h("span.crumbs",
    h("a", { href: href("changes") }, t("Changes")),
    h("a", { href: href("changes", { run }) }, change?.name),
    h("span", t("Review")),
  );
  const tools = change && [gitBranch(change.branch), button(t("Copy report"), () => copyReport(change))];
  return [
    page(title, tools, loaded(review, (data) => sections(run, data))),
    change && verdictBar(run, change),
  ];
}

/** @param {Change} change */
async function copyReport({ name }) {
  const { markdown } = await get(url("/api/change/report", { name }));
  await navigator.clipboard.writeText(markdown);
  notify(t("Copied"));
}

/** @param {string} run @param {Review} review */
function sections(run, review) {
  const { goal, proof, notes, change } = review;
  const altersSpecs = change.specs.length + change.specIssues.length > 0;
  return [
    goal && section(t("Goal"), null, h("p.text", prose(goal))),
    proofSection(proof),
    codeSection(run, review),
    altersSpecs && section(t("Spec diff"), change.specs.length, specsTab(change)),
    notes.length > 0 && section(t("Decisions and remarks"), notes.length, box(notes.map(noteRow))),
  ];
}

/** @param {Note} note */
const noteRow = ({ id, kind, text }) => h("div.line", { key: id }, h("span.grow.text", prose(text)), termBadge(kind));
