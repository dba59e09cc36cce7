// Import and compare: a map.json, or an export of the old browser cache, applied difference by difference.
import { Refusal, post, postOnce, url } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { currentView } from "../core/project.js";
import { plain, word } from "../core/words.js";
import { compare } from "../parts/compare.js";
import { choice } from "../parts/dialog.js";
import { notify } from "../parts/toast.js";
import { act, button, download, note, primary, section, termBadge } from "../parts/widgets.js";

const oldCache = "cg-workbench-maps-v16";

/** @type {{ view: string, doc: unknown, preview: Preview, chosen: Set<number> } | undefined} */
let comparison;

/** @param {unknown} doc */
async function preview(doc) {
  const view = currentView();
  comparison = { view, doc, preview: await post(url("/api/migration-preview", { view }), { doc }), chosen: new Set() };
}

/** @param {string} text */
async function open(text) {
  let doc;
  try {
    doc = JSON.parse(text);
  } catch (error) {
    throw new Refusal("INVALID_JSON", t("That file is not JSON."), String(error));
  }
  await preview(doc);
}

/** @param {NonNullable<typeof comparison>} shown */
function comparisonView({ view, doc, chosen, preview: { baseVersion, backup, differences, unsupported } }) {
  const apply = async () => {
    await postOnce(url("/api/commit", { view }), { baseVersion, operations: differences.filter((_, i) => chosen.has(i)).map((difference) => difference.operation) });
    notify(t("Imported."));
    comparison = undefined;
  };
  return [
    note(t("Both maps are backed up in `{backup}`.", { backup })),
    differences.length ? h("div.box", differences.map(({ title, type, field, before, after }, i) => h("div.difference",
      choice([termBadge(type), " ", h("span.strong", title), field && h("span.muted", " · ", word(field))], { checked: chosen.has(i), onchange: () => chosen.delete(i) || chosen.add(i) }),
      compare([t("Now"), before], [t("In the file"), after])))) : h("div.callout", { "data-tone": "good" }, t("The file and the map are the same.")),
    !!unsupported?.length && h("div.callout", { "data-tone": "warn" }, h("div.strong", t("Kept only in the backup")), h("div.text", plain(unsupported))),
    h("div.controls", button(t("Close"), () => { comparison = undefined; }), button(t("Compare again"), () => preview(doc)),
      differences.length > 0 && primary(t("Apply {count} selected", { count: chosen.size }), apply, { disabled: !chosen.size })),
  ];
}

export function importSection() {
  const cached = localStorage.getItem(oldCache);
  const onchange = act(async ({ target: input }) => {
    const text = await input.files[0].text();
    input.value = ""; // so that the same file can be chosen again
    await open(text);
  });
  return section(t("Import and compare"), null,
    note(t("Choose a `map.json`, or an export of the old browser cache. Nothing changes until you select differences and apply them.")),
    h("div.row.wrap", h("label.button", t("Choose a file"), h("input.hidden", { type: "file", accept: ".json,application/json", onchange })),
      cached && [button(t("Export the old browser cache"), () => download(`${oldCache}.json`, cached)), button(t("Compare the old browser cache"), () => open(cached))]),
    comparison && comparisonView(comparison));
}
