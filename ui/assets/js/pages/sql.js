// The SQL page: a read-only console.
import { get, postForText } from "../core/api.js";
import { h, redraw } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { pref, setPref } from "../core/prefs.js";
import { query } from "../core/query.js";
import { primaryButton } from "../parts/controls.js";
import { header, problem } from "../parts/layout.js";
import { note } from "../parts/text.js";

/** @typedef {{ title: string, sql: string }} Recipe */

const recipesPath = "/assets/recipes.json";
const maxListedRows = 1000;

/** @type {{ columns?: string[], rows?: unknown[][], error?: unknown }} */
let result = {};
let latestRun = 0;

/**
 * The recipe in the editor, with any edits. Without one, the editor has the user's own query, which is kept apart.
 * @type {Recipe | undefined}
 */
let recipe;

const currentSQL = () => recipe?.sql ?? pref("sql");

/** A slow answer does not replace that of a later query. */
async function runQuery() {
  const thisRun = ++latestRun;
  const answer = await postForText("/api/sql", { query: currentSQL() }).then(parseExactly, (error) => ({ error }));
  if (thisRun === latestRun) result = answer;
  redraw();
}

/**
 * Keeps numbers as they were written, since SQLite's integers are wider than JavaScript's.
 * @param {string} json
 */
function parseExactly(json) {
  /** @param {string} _key @param {unknown} value @param {{ source?: string }} [context] */
  const reviver = (_key, value, context) => (typeof value === "number" ? context?.source ?? value : value);
  return JSON.parse(json, reviver);
}

export function sqlPage() {
  const runRow = h("div.row", primaryButton(t("Run"), runQuery), h("kbd", "Ctrl ↵"));
  return [
    header(t("SQL"), h("span.muted", t("Read-only"))),
    h("div.split", recipeList(), h("div.page-body", h("div.stack", editor(), runRow, resultView()))),
  ];
}

function recipeList() {
  /** @type {Recipe[]} */
  const recipes = query(recipesPath, async (known) => known ?? get(recipesPath)).data ?? [];
  return h("nav.side-list", { "aria-label": t("Recipes") },
    h("button.list-row", { "aria-current": !recipe, onclick: showOwnQuery }, t("Your query")),
    recipes.map(recipeButton),
  );
}

function showOwnQuery() {
  recipe = undefined;
  result = {};
  latestRun++;
}

/** @param {Recipe} listed */
function recipeButton(listed) {
  const onclick = () => {
    recipe = listed;
    void runQuery();
  };
  return h("button.list-row", { "aria-current": listed === recipe, onclick }, t(listed.title));
}

/** @param {string} sql */
function edit(sql) {
  if (recipe) recipe.sql = sql;
  else setPref("sql", sql);
}

function editor() {
  return h("textarea.sql", {
    "aria-label": t("Query"),
    rows: 6,
    spellcheck: "false",
    placeholder: "SELECT name, phase FROM v_changes",
    value: currentSQL(),
    oninput: (event) => edit(event.target.value),
    onkeydown: (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) void runQuery();
    },
  });
}

function resultView() {
  if (result.error) return problem(result.error);
  if (!result.columns) {
    return note(t("Pick a recipe, or list the views with `SELECT name FROM sqlite_schema WHERE type = 'view'`."));
  }
  const rows = result.rows ?? [];
  return [note(rowCount(rows.length)), resultTable(result.columns, rows.slice(0, maxListedRows))];
}

/** @param {number} count */
function rowCount(count) {
  if (count > maxListedRows) return t("The first {listed} of {count} rows", { listed: maxListedRows, count });
  return t("Rows: {count}", { count });
}

/** @param {string[]} columns @param {unknown[][]} rows */
function resultTable(columns, rows) {
  const head = h("thead", h("tr", columns.map((name) => h("th", name))));
  const body = h("tbody", rows.map((row) => h("tr", row.map(cell))));
  return h("div.table", { tabindex: 0 }, h("table", head, body));
}

/** @param {unknown} value */
const cell = (value) => (value === null ? h("td.muted", "NULL") : h("td", String(value)));
