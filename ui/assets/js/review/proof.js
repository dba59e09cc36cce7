// What a change's checks have shown. What should give a reviewer pause comes first.
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { box, section } from "../parts/layout.js";
import { aside, badge, note, pathList, prose, termBadge } from "../parts/text.js";

/** Past this many, rows of good news are folded. */
const maxUnfolded = 8;

/** @returns {Record<string, [name: string, meaning: string, tone: Tone]>} */
const levels = () => ({
  proven: [t("Proven"), t("A test fails without this change, and passes with it."), "good"],
  passing: [t("Not proven"), t("The tests pass, but none was seen to need this change."), "warn"],
  unchecked: [t("Unchecked"), t("The checks have not shown that a test ran and passed."), "warn"],
  empty: [t("Empty"), t("This change has altered no source."), "warn"],
});

/** @returns {Record<string, string>} */
const ways = () => ({
  skipped: t("Now skipped"),
  missing: t("No longer runs"),
  rewritten: t("Rewritten"),
  observed: t("Fails without the change"),
  replayed: t("Fails without the change"),
  unbuildable: t("Does not build without the change"),
});

/** @param {Proof | null} proof */
export function proofSection(proof) {
  if (!proof) return section(t("Proof"), null, note(t("There is no proof for this change.")));
  return section(t("Proof"), null, box(
    levelRow(proof),
    proof.lost?.map((test) => testRow(test, badge(ways()[test.how], "bad"), test.reason ?? t("No reason is given."))),
    proof.known?.map((test) => testRow(test, badge(t("Failed before, too"), "warn"), test.reason)),
    proof.waiver && remarkRow(proof.waiver, t("Waived")),
    proof.unsure?.map((reason) => remarkRow(reason, t("Unsure"))),
    foldedIfLong((proof.proving ?? []).map((test) => testRow(test, badge(ways()[test.how], "good")))),
    proof.scenarios?.map(scenarioRow),
  ));
}

/** @param {Proof} proof */
function levelRow({ level, tests }) {
  const [name, meaning, tone] = levels()[level];
  return h("div.line",
    badge(name, tone),
    h("span.grow", meaning),
    h("span.muted", t("{passed} passed, {failed} failed, {skipped} skipped", tests)),
  );
}

/** @param {ProofTest} test @param {Child} status @param {string | null} [reason] */
const testRow = ({ suite, test }, status, reason) => h("div.line",
  h("div.grow.text", h("code", test), suite && aside(suite), reason && h("div", prose(reason))),
  status,
);

/** @param {string} words @param {string} label */
const remarkRow = (words, label) => h("div.line", h("span.grow.text", prose(words)), badge(label, "warn"));

/** @param {Child[]} rows */
function foldedIfLong(rows) {
  const rest = rows.slice(maxUnfolded);
  const summary = h("summary.line.muted", t("{count} more", { count: rest.length }));
  return [rows.slice(0, maxUnfolded), rest.length > 0 && h("details", summary, rest)];
}

/** @param {Scenario} scenario */
function scenarioRow({ requirement, scenario, tests, status }) {
  // Elsewhere "missing" says that nothing is archived.
  const result = status === "missing" ? badge(ways().missing, "bad") : termBadge(status);
  const name = h("div.text", t("Scenario: {scenario}", { scenario }), aside(requirement));
  return h("div.line", h("div.grow.stack", name, pathList(tests)), result);
}
