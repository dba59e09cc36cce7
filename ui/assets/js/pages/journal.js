// The Journal page.
import { url } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { query } from "../core/query.js";
import { adjust, hrefWith, route } from "../core/route.js";
import { recordList } from "../parts/records.js";
import { empty, loaded, page, select } from "../parts/widgets.js";

const limit = 100;

export function journalPage() {
  const { kind = "", actor = "", change = "", before } = route().params;
  /** @type {Change[]} */
  const changes = query("/api/board?all=true").data?.changes ?? [];
  const filter = (/** @type {string} */ name) => (/** @type {string} */ value) => adjust({ [name]: value, before: "" });
  return page(t("Journal"), [
    select(t("Kind"), kind, [["", t("Everything")], ["change", t("Changes")], ["task", t("Tasks")], ["check", t("Checks")], ["map", t("Map")], ["session", t("Sessions")],
      ["plan", t("Plans")], ["signal", t("Signals")], ["map.task", t("Assignments")], ["sync", t("Sync")]], filter("kind")),
    select(t("Who"), actor, [["", t("Anyone")], ["human", t("You")], ["agent", t("Agents")]], filter("actor")),
    select(t("Change"), change, [["", t("Any change")], ...changes.flatMap(({ runId, name }) => (runId ? [/** @type {[string, string]} */ ([runId, name])] : []))], filter("change")),
  ], loaded(query(url("/api/journal", { kind, actor, change, before, limit })), (/** @type {{ records: JournalRecord[] }} */ { records }) => [
    records.length ? recordList(records) : empty(t("No records"), t("Every step that you or an agent takes is recorded here. Try a wider filter.")),
    h("div.controls", before && h("a.button", { href: hrefWith({ before: "" }) }, t("Newest")),
      records.length === limit && h("a.button", { href: hrefWith({ before: records[limit - 1].seq }) }, t("Older"))),
  ]));
}
