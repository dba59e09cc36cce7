// The Journal page.
import { url } from "../core/api.js";
import { t } from "../core/i18n.js";
import { query } from "../core/query.js";
import { adjust, hrefWith, route } from "../core/route.js";
import { controls, linkButton, select } from "../parts/controls.js";
import { empty, loaded, page } from "../parts/layout.js";
import { recordList } from "../parts/records.js";

const pageSize = 100;

export function journalPage() {
  const { kind, actor, change, before } = route().params;
  const filters = [
    filter("kind", t("Kind"), kindOptions()),
    filter("actor", t("Who"), actorOptions()),
    filter("change", t("Change"), changeOptions()),
  ];
  const journal = query(url("/api/journal", { kind, actor, change, before, limit: pageSize }));
  return page(t("Journal"), filters, loaded(journal, journalView));
}

/**
 * Sets one parameter of the address, and goes back to the newest records.
 * @param {string} parameter @param {string} label @param {SelectOption[]} options
 */
function filter(parameter, label, options) {
  const current = route().params[parameter] ?? "";
  return select(label, current, options, (value) => adjust({ [parameter]: value, before: "" }));
}

/** @returns {SelectOption[]} */
const kindOptions = () => [
  ["", t("Everything")],
  ["change", t("Changes")],
  ["task", t("Tasks")],
  ["check", t("Checks")],
  ["map", t("Map")],
  ["session", t("Sessions")],
  ["plan", t("Plans")],
  ["signal", t("Signals")],
  ["map.task", t("Assignments")],
  ["sync", t("Sync")],
];

/** @returns {SelectOption[]} */
const actorOptions = () => [["", t("Anyone")], ["human", t("You")], ["agent", t("Agents")]];

function changeOptions() {
  /** @type {Change[]} */
  const changes = query("/api/board?all=true").data?.changes ?? [];
  /** @type {SelectOption[]} */
  const options = [["", t("Any change")]];
  for (const { runId, name } of changes) {
    if (runId) options.push([runId, name]);
  }
  return options;
}

/** @param {{ records: JournalRecord[] }} answer */
const journalView = ({ records }) => [records.length ? recordList(records) : noRecords(), pager(records)];

const noRecords = () =>
  empty(t("No records"), t("Every step that you or an agent takes is recorded here. Try a wider filter."));

/** @param {JournalRecord[]} records */
function pager(records) {
  const lastOfFullPage = records[pageSize - 1];
  return controls(
    route().params.before && linkButton(t("Newest"), hrefWith({ before: "" })),
    lastOfFullPage && linkButton(t("Older"), hrefWith({ before: lastOfFullPage.seq })),
  );
}
