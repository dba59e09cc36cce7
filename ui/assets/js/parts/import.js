// Import and compare: a map.json, or an export of the old browser cache, applied difference by difference.
import { Refusal, post, url } from "../core/api.js";
import { h } from "../core/dom.js";
import { asText } from "../core/format.js";
import { t } from "../core/i18n.js";
import { allAssignments, currentView, isOver } from "../core/project.js";
import { word } from "../core/terms.js";
import { compare } from "./compare.js";
import { act, button, choice, controls, growingList } from "./controls.js";
import { decisionButton, primary } from "./decision.js";
import { ask } from "./dialog.js";
import { box, callout, facts, section } from "./layout.js";
import { aside, note, termBadge } from "./text.js";
import { notify } from "./toast.js";

/** @typedef {{ view: string, doc: unknown, preview: ImportPreview, chosen: Set<ImportDifference> }} Comparison */

const oldCacheKey = "cg-workbench-maps-v16";
const rowsPerStep = 200;

/** @type {Comparison | undefined} */
let current;

export function importSection() {
  const advice = t(
    "Choose a `map.json`, or an export of the old browser cache. Nothing changes until you select differences and apply them.",
  );
  return section(t("Import and compare"), null,
    note(advice),
    h("div.row.wrap", fileButton(), oldCacheButtons()),
    current && comparisonView(current),
  );
}

function fileButton() {
  const onchange = act(async ({ target: input }) => {
    const text = await input.files[0].text();
    input.value = ""; // so that the same file can be chosen again
    await compareText(text);
  });
  const input = h("input.hidden", { type: "file", accept: ".json,application/json", onchange });
  return h("label.button", t("Choose a file"), input);
}

function oldCacheButtons() {
  const cached = localStorage.getItem(oldCacheKey);
  if (!cached) return null;
  return [
    button(t("Export the old browser cache"), () => downloadJSON(`${oldCacheKey}.json`, cached)),
    button(t("Compare the old browser cache"), () => compareText(cached)),
  ];
}

/** @param {string} name @param {string} content */
function downloadJSON(name, content) {
  const link = document.createElement("a");
  link.download = name;
  link.href = URL.createObjectURL(new Blob([content], { type: "application/json" }));
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** @param {string} text */
async function compareText(text) {
  let doc;
  try {
    doc = JSON.parse(text);
  } catch (error) {
    throw new Refusal("INVALID_JSON", t("That file is not JSON."), String(error));
  }
  await compareDocument(doc);
}

/** @param {unknown} doc */
async function compareDocument(doc) {
  const view = currentView();
  /** @type {ImportPreview} */
  const preview = await post(url("/api/migration-preview", { view }), { doc });
  const ticked = new Set(current && asJSON(current.doc) === asJSON(doc) ? [...current.chosen].map(asJSON) : []);
  const unchanged = preview.differences.filter((difference) => ticked.has(asJSON(difference)));
  current = { view, doc, preview, chosen: new Set(unchanged) };
}

/** @param {unknown} value */
const asJSON = (value) => JSON.stringify(value);

function closeComparison() {
  current = undefined;
}

/**
 * A deletion takes along whatever the other choices leave below it, so the server names that first.
 * @param {Comparison} comparison
 */
async function applyChosen({ view, preview, chosen }) {
  const inOrder = preview.differences.filter((difference) => chosen.has(difference));
  const operations = inOrder.map((difference) => difference.operation);
  const apply = async () => {
    await post(url("/api/import", { view }), { digest: preview.digest, operations });
    notify(t("Imported."));
    closeComparison();
  };
  /** @type {{ nodes: LostNode[] }} */
  const { nodes } = await post(url("/api/migration-losses", { view }), { operations });
  if (!nodes.length) return apply();
  ask({
    title: t("Nodes that this erases: {count}", { count: nodes.length }),
    confirm: t("Erase and apply"),
    danger: true,
    body: () => [note(t("To keep a node that the file has elsewhere, select its move too.")), box(nodes.map(lostRow))],
    submit: apply,
  });
}

/** @param {LostNode} node */
function lostRow({ id, title, lists }) {
  const underWay = allAssignments().data?.filter((assignment) => assignment.nodeId === id && !isOver(assignment));
  return h("div.difference",
    h("span.strong.text", title),
    facts(Object.entries(lists).map(([name, entries]) => [word(name), h("div.text", asText(entries))])),
    underWay?.map(({ label, title }) =>
      callout("warn", t("{label} is assigned “{title}”, which is cancelled with it.", { label, title }))),
  );
}

/** @param {Comparison} comparison */
function comparisonView(comparison) {
  const { backup, differences, unsupported } = comparison.preview;
  const { limit, moreButton } = growingList("import", rowsPerStep);
  const rows = differences.slice(0, limit).map((difference) => differenceRow(difference, comparison.chosen));
  const unlisted = differences.length - rows.length;
  const rest = h("div.box-footer", h("span.muted.grow", t("{count} more", { count: unlisted })), moreButton);
  const isSame = !rows.length && !unsupported?.length;
  return [
    note(t("Both maps are backed up in `{backup}`.", { backup })),
    rows.length > 0 && box(rows.length > 1 && selectAll(comparison), rows, unlisted > 0 && rest),
    isSame && callout("good", t("The file and the map are the same.")),
    !!unsupported?.length && unsupportedNotice(unsupported),
    comparisonButtons(comparison),
  ];
}

/** @param {Comparison} comparison */
function selectAll(comparison) {
  const { differences } = comparison.preview;
  const checked = comparison.chosen.size === differences.length;
  const onchange = () => (comparison.chosen = new Set(checked ? [] : differences));
  const label = [t("Select all"), " ", h("span.count", differences.length)];
  return h("div.box-footer", choice(label, { checked, onchange }));
}

/** @param {ImportDifference} difference @param {Set<ImportDifference>} chosen */
function differenceRow(difference, chosen) {
  const { title, type, field, before, after } = difference;
  const label = [termBadge(type), " ", h("span.strong", title), field && aside(word(field))];
  const toggle = () => (chosen.has(difference) ? chosen.delete(difference) : chosen.add(difference));
  return h("div.difference",
    choice(label, { checked: chosen.has(difference), onchange: toggle }),
    compare([t("Now"), before], [t("In the file"), after]),
  );
}

/** @param {unknown[]} unsupported */
const unsupportedNotice = (unsupported) =>
  callout("warn", h("div.strong", t("These differ too, and cannot be imported")), h("div.text", asText(unsupported)));

/** @param {Comparison} comparison */
function comparisonButtons(comparison) {
  const count = comparison.chosen.size;
  const apply = () => applyChosen(comparison);
  const { digest, differences } = comparison.preview;
  const differs = differences.length > 0;
  return controls(
    button(t("Close"), closeComparison),
    button(t("Compare again"), () => compareDocument(comparison.doc)),
    differs &&
      decisionButton(t("Apply {count} selected", { count }), digest, apply, { ...primary, disabled: !count }),
  );
}
