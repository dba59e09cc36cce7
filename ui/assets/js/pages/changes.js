// The Changes page: a board of the five phases, or the one change that the address names.
import { checkBadge } from "../change/checks.js";
import { changePage } from "../change/page.js";
import { nextStepText } from "../change/wording.js";
import { url } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { watched } from "../core/query.js";
import { adjust, href, route } from "../core/route.js";
import { phases } from "../core/terms.js";
import { button } from "../parts/controls.js";
import { empty, header, loaded, section } from "../parts/layout.js";
import { badge, gitBranch, prose, termBadge } from "../parts/text.js";
import { reviewPage } from "../review/page.js";

export function changesPage() {
  const { run, review, all } = route().params;
  if (review) return reviewPage(review);
  if (run) return changePage(run);
  const toggleFinished = () => adjust({ all: all ? "" : "true" });
  return [
    header(t("Changes"), button(t("Show finished"), toggleFinished, { "aria-pressed": !!all })),
    h("div.page-body", loaded(watched(url("/api/board", { all })), board)),
  ];
}

/** @param {{ changes: Change[] }} answer */
function board({ changes }) {
  if (!changes.length) return noChanges();
  const active = changes.filter((change) => change.status === "active");
  const others = changes.filter((change) => change.status !== "active");
  const columns = Object.entries(phases()).map(([phase, title]) => phaseColumn(phase, title, active));
  return [
    h("div.board", columns),
    others.length > 0 && section(t("Not active"), others.length, h("div.tiles", others.map(changeTile))),
  ];
}

const noChanges = () => empty(
  t("No change is under way"),
  t("Ask an agent for a feature, or start small work with `comet fix \"summary\"`."),
);

/** @param {string} phase @param {string} title @param {Change[]} active */
function phaseColumn(phase, title, active) {
  const inPhase = active.filter((change) => change.phase === phase);
  return section(title, inPhase.length, inPhase.map(changeTile));
}

/**
 * A change that the database does not know has no page, so its tile is no link and says what is wrong.
 * @param {Change} change
 */
function changeTile(change) {
  const { runId, name, progress, workflow, branch } = change;
  const content = [
    h("div.strong.text", name),
    h("div.muted", nextStepText(change)),
    !runId && h("div.muted", prose(change.nextAction.reason)),
    progress.total > 0 && progressBar(progress),
    h("div.row.wrap", workflow && badge(workflow), statusBadge(change), gitBranch(branch)),
  ];
  if (!runId) return h("div.change", { key: name }, content);
  return h("a.change", { key: runId, href: href("changes", { run: runId }) }, content);
}

/** @param {Change["progress"]} progress */
function progressBar({ completed, total }) {
  return h("div.row",
    h("progress.grow", { max: total, value: completed, "aria-label": t("Tasks") }),
    h("span.muted", `${completed}/${total}`),
  );
}

/** @param {Change} change */
function statusBadge({ status, nextAction, check }) {
  if (status !== "active") return termBadge(status);
  return [
    nextAction.askUser && badge(t("Your turn"), "warn"),
    check && check.outcome !== "passed" && checkBadge(check),
  ];
}
