// The small pieces that every page is made of.
import { asRefusal } from "../core/api.js";
import { h, redraw } from "../core/dom.js";
import { language, t } from "../core/i18n.js";
import { refresh } from "../core/query.js";
import { ago, commandLine, tone, word } from "../core/words.js";
import { icon } from "./icons.js";
import { complain, notify } from "./toast.js";

/**
 * Wraps an action as an event handler. If it returns a promise, the control is busy until the page shows the result.
 * @param {(event: any) => unknown} action
 */
export const act = (action) => async (/** @type {Event} */ event) => {
  const control = /** @type {Element} */ (event.currentTarget);
  if (control.ariaBusy) return;
  const result = action(event);
  if (!(result instanceof Promise)) return;
  control.ariaBusy = "true";
  await result.catch(complain);
  await refresh();
  control.ariaBusy = null;
  redraw();
};

/** @param {Child} label @param {() => unknown} action @param {Props} [props] */
export const button = (label, action, props) => h("button.button", { type: "button", onclick: act(action), ...props }, label);

/** @param {Child} label @param {() => unknown} action @param {Props} [props] */
export const primary = (label, action, props) => button(label, action, { "data-tone": "accent", ...props });

/** @param {import("./icons.js").IconName} name @param {string} label @param {() => unknown} action @param {Props} [props] */
export const iconButton = (name, label, action, props) =>
  h("button.icon-button", { type: "button", title: label, "aria-label": label, onclick: act(action), ...props }, icon(name));

/** @param {string} label @param {string} value @param {[string, string][]} options @param {(value: string) => unknown} choose */
export const select = (label, value, options, choose) =>
  h("select", { "aria-label": label, title: label, value, onchange: act((event) => choose(event.target.value)) },
    options.map(([option, text]) => h("option", { key: option, value: option }, text)));

/** A select of the server's terms, which also offers a stored value outside them. @param {string} label @param {string} value @param {string[]} terms @param {(value: string) => unknown} choose */
export const termSelect = (label, value, terms, choose) => select(label, value, [...new Set([...terms, value])].map((term) => [term, word(term)]), choose);

/** @param {Child} text @param {Tone} [colour] */
export const badge = (text, colour = "plain") => h("span.badge", { "data-tone": colour }, text);

/** @param {string} term */
export const termBadge = (term) => badge(word(term), tone(term));

/** @param {Tone} colour @param {string} label */
export const dot = (colour, label) => h("span.dot", { "data-tone": colour, role: "img", title: label, "aria-label": label });

/** @param {string | null | undefined} name */
export const branch = (name) => name && h("span.branch", icon("branch"), h("span.clip", name));

/** @param {string} time */
export const when = (time) => time && h("time.muted", { datetime: time, title: new Date(time).toLocaleString(language()) }, ago(time));

/** @param {string[] | null | undefined} names */
export const paths = (names) => !!names?.length && h("div.paths", names.map((name) => h("code", name)));

/** Text in which `backticks` mark code. @param {string} text */
export const prose = (text) => text.split(/`([^`]+)`/).map((part, i) => (i % 2 ? h("code", part) : part));

/** @param {string[]} argv */
export const command = (argv) => h("div.command", h("code", commandLine(argv)),
  iconButton("copy", t("Copy"), () => void navigator.clipboard.writeText(commandLine(argv)).then(() => notify(t("Copied")), complain)));

/** @param {string} title @param {string} advice @param {Child} [more] */
export const empty = (title, advice, more) => h("div.empty", h("h2", title), h("p", prose(advice)), more);

/** @param {string} text */
export const note = (text) => h("p.muted", prose(text));

/** @param {string} title @param {number | string | null} count @param {...Child} children */
export const section = (title, count, ...children) =>
  h("section.section", { key: title, "aria-label": title }, h("h2", title, !!count && h("span.count", count)), children);

/** @param {[string, Child][]} rows those without a value are left out */
export const facts = (rows) => h("dl.facts", rows.filter(([, value]) => value).map(([name, value]) => [h("dt", name), h("dd", value)]));

/** @param {unknown} error */
export function problem(error) {
  const { code, message, hint } = asRefusal(error);
  return h("div.callout", { "data-tone": "bad", role: "alert" }, h("div", prose(message), " ", h("code", code)), hint && note(hint));
}

/** Shows a query's data, or else its failure, or that it is on its way. @template T @param {import("../core/query.js").Query<T>} query @param {(data: T) => Child} view */
export const loaded = (query, view) => (query.data !== undefined ? view(query.data) : query.error ? problem(query.error) : h("p.loading", t("Loading…")));

/** @param {Child} title @param {Child} tools */
export const header = (title, tools) => h("header.page-header", h("h1", title), h("div.tools", tools));

/** @param {Child} title @param {Child} tools @param {...Child} body */
export const page = (title, tools, ...body) => [header(title, tools), h("div.page-body", h("div.column", body))];

/** @param {string} name @param {string} content */
export function download(name, content) {
  const link = Object.assign(document.createElement("a"), { download: name, href: URL.createObjectURL(new Blob([content], { type: "application/json" })) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
