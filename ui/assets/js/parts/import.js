// Import and compare: a map.json, or an export of the old browser cache, applied difference by difference.
import { Refusal, commit, post, url } from "../core/api.js";
import { h } from "../core/dom.js";
import { asText } from "../core/format.js";
import { t } from "../core/i18n.js";
import { currentView } from "../core/project.js";
import { word } from "../core/terms.js";
import { compare } from "./compare.js";
import { act, button, choice, controls, primaryButton } from "./controls.js";
import { box, callout, section } from "./layout.js";
import { aside, note, termBadge } from "./text.js";
import { notify } from "./toast.js";

/** @typedef {{ view: string, doc: unknown, preview: ImportPreview, chosen: Set<ImportDifference> }} Comparison */

const oldCacheKey = "cg-workbench-maps-v16";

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
  const preview = await post(url("/api/migration-preview", { view }), { doc });
  current = { view, doc, preview, chosen: new Set() };
}

function closeComparison() {
  current = undefined;
}

/** @param {Comparison} comparison */
async function applyChosen({ view, preview, chosen }) {
  const inOrder = preview.differences.filter((difference) => chosen.has(difference));
  await commit(view, preview.baseVersion, inOrder.map((difference) => difference.operation));
  notify(t("Imported."));
  closeComparison();
}

/** @param {Comparison} comparison */
function comparisonView(comparison) {
  const { backup, differences, unsupported } = comparison.preview;
  const rows = differences.map((difference) => differenceRow(difference, comparison.chosen));
  return [
    note(t("Both maps are backed up in `{backup}`.", { backup })),
    rows.length ? box(rows) : callout("good", t("The file and the map are the same.")),
    !!unsupported?.length && unsupportedNotice(unsupported),
    comparisonButtons(comparison),
  ];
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
  callout("warn", h("div.strong", t("Kept only in the backup")), h("div.text", asText(unsupported)));

/** @param {Comparison} comparison */
function comparisonButtons(comparison) {
  const count = comparison.chosen.size;
  const apply = () => applyChosen(comparison);
  const differs = comparison.preview.differences.length > 0;
  return controls(
    button(t("Close"), closeComparison),
    button(t("Compare again"), () => compareDocument(comparison.doc)),
    differs && primaryButton(t("Apply {count} selected", { count }), apply, { disabled: !count }),
  );
}
