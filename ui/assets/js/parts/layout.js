// What a page is put together from: its header, sections, entries and callouts.
import { asRefusal, located } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { controls } from "./controls.js";
import { note, prose } from "./text.js";
import { forPerson } from "./toast.js";

/** @import { Query } from "../core/query.js" */

/** @param {Child} title @param {Child} tools */
export const header = (title, tools) => h("header.page-header", h("h1", title), h("div.tools", tools));

/**
 * A page of one column.
 * @param {Child} title @param {Child} tools @param {...Child} body
 */
export const page = (title, tools, ...body) => [header(title, tools), h("div.page-body", h("div.column", body))];

/** @param {string} title @param {number | string | null} count @param {...Child} children */
export function section(title, count, ...children) {
  const heading = h("h2", title, !!count && h("span.count", count));
  return h("section.section", { key: title, "aria-label": title }, heading, children);
}

/**
 * A frame with a rule between its rows.
 * @param {...Child} rows
 */
export const box = (...rows) => h("div.box", rows);

/** @param {Child[]} rows @param {string} whenEmpty */
export const boxOrNote = (rows, whenEmpty) => (rows.length ? box(rows) : note(whenEmpty));

/**
 * A box's row with a heading, a body, and buttons beside them.
 * @param {{ key: string, heading: Child, body?: Child, buttons?: Child }} parts
 */
export function entry({ key, heading, body, buttons }) {
  return h("article.entry", { key },
    h("div.entry-main", h("div.entry-heading", heading), body),
    controls(buttons),
  );
}

/**
 * Names beside their values. A row without a value is left out.
 * @param {[name: string, value: Child][]} rows
 */
export function facts(rows) {
  const filled = rows.filter(([, value]) => value);
  return h("dl.facts", filled.map(([name, value]) => [h("dt", name), h("dd", value)]));
}

/** @param {Tone} tone @param {...Child} children */
export const callout = (tone, ...children) => h("div.callout", { "data-tone": tone }, children);

/**
 * A callout that a screen reader announces.
 * @param {Tone} tone @param {...Child} children
 */
export const alertCallout = (tone, ...children) => h("div.callout", { "data-tone": tone, role: "alert" }, children);

/** @param {string} title @param {string} advice @param {Child} [action] */
export const empty = (title, advice, action) => h("div.empty", h("h2", title), h("p", prose(advice)), action);

/** @param {unknown} error */
export function problem(error) {
  const { code, message, hint } = forPerson(error);
  return alertCallout("bad",
    h("div", prose(message), " ", h("code", code)),
    asRefusal(error).issues.map((issue) => h("div", prose(located(issue)))),
    hint && note(hint),
  );
}

/**
 * Shows a query's data, or else its failure, or that it is on its way.
 * @template T
 * @param {Query<T>} query @param {(data: T) => Child} view
 */
export function loaded(query, view) {
  if (query.data !== undefined) return view(query.data);
  if (query.error) return problem(query.error);
  return h("p.loading", t("Loading…"));
}
