// The Changes page: a board of the five phases.
import { url } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { query } from "../core/query.js";
import { adjust, href, route } from "../core/route.js";
import { phases } from "../core/words.js";
import { badge, branch, button, empty, header, loaded, prose, section, termBadge } from "../parts/widgets.js";
import { changePage, nextStepText, progress } from "./change.js";

/** @param {Change} change */
const changeCard = (change) => h(change.runId ? "a.change" : "div.change", { key: change.runId ?? change.name, href: change.runId && href("changes", { run: change.runId }) },
  h("div.strong.text", change.name),
  h("div.muted", { "data-clamp": !!change.runId }, prose(nextStepText(change))),
  change.progress.total > 0 && progress(change),
  h("div.row.wrap", change.workflow && badge(change.workflow), change.status !== "active" ? termBadge(change.status) : change.nextAction.askUser && badge(t("Your turn"), "warn"), branch(change.branch)));

export function changesPage() {
  const { run, all } = route().params;
  if (run) return changePage(run);
  return [
    header(t("Changes"), button(t("Show finished"), () => adjust({ all: all ? "" : "true" }), { "aria-pressed": !!all })),
    h("div.page-body", loaded(query(url("/api/board", { all })), (/** @type {{ changes: Change[] }} */ { changes }) => {
      if (!changes.length) return empty(t("No change is under way"), t("Ask an agent for a feature, or start small work with `comet fix \"summary\"`."));
      const others = changes.filter((change) => change.status !== "active");
      return [
        h("div.board", Object.entries(phases()).map(([phase, title]) => {
          const here = changes.filter((change) => change.status === "active" && change.phase === phase);
          return section(title, here.length, here.map(changeCard));
        })),
        others.length > 0 && section(t("Not active"), others.length, h("div.tiles", others.map(changeCard))),
      ];
    })),
  ];
}
