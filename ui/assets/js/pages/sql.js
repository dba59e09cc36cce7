// The SQL page: a read-only console.
import { post } from "../core/api.js";
import { h, redraw } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { pref, setPref } from "../core/prefs.js";
import { query } from "../core/query.js";
import { header, note, primary, problem } from "../parts/widgets.js";

const listed = 1000;
/** @type {{ columns?: string[], rows?: unknown[][], error?: unknown }} */
let result = {};
let runs = 0;

async function run() {
  const mine = ++runs;
  const answer = await post("/api/sql", { query: pref("sql") }).catch((error) => ({ error }));
  if (mine === runs) result = answer;
  redraw();
}

/** @param {string[]} columns @param {unknown[][]} rows */
const table = (columns, rows) => [
  note(rows.length > listed ? t("The first {listed} of {count} rows", { listed, count: rows.length }) : t("Rows: {count}", { count: rows.length })),
  h("div.table", { tabindex: 0 }, h("table", h("thead", h("tr", columns.map((name) => h("th", name)))),
    h("tbody", rows.slice(0, listed).map((row) => h("tr", row.map((cell) => (cell === null ? h("td.muted", "NULL") : h("td", String(cell))))))))),
];

export function sqlPage() {
  /** @type {{ title: string, sql: string }[]} */
  const recipes = query("/assets/recipes.json").data ?? [];
  return [header(t("SQL"), h("span.muted", t("Read-only"))), h("div.split",
    h("nav.side-list", { "aria-label": t("Recipes") }, recipes.map(({ title, sql }) =>
      h("button.list-row", { "aria-current": sql === pref("sql"), onclick: () => { setPref("sql", sql); void run(); } }, t(title)))),
    h("div.page-body", h("div.stack",
      h("textarea.sql", {
        "aria-label": t("Query"), rows: 6, spellcheck: "false", placeholder: "SELECT name, phase FROM v_changes", value: pref("sql"),
        oninput: (/** @type {any} */ event) => setPref("sql", event.target.value),
        onkeydown: (/** @type {KeyboardEvent} */ event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && run(),
      }),
      h("div.row", primary(t("Run"), run), h("kbd", "Ctrl ↵")),
      result.error ? problem(result.error) : result.columns ? table(result.columns, result.rows ?? [])
        : note(t("Pick a recipe, or list the views with `SELECT name FROM sqlite_schema WHERE type = 'view'`.")))))];
}
