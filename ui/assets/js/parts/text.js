// Small pieces of text: badges, times, paths and notes.
import { h } from "../core/dom.js";
import { ago } from "../core/format.js";
import { language } from "../core/i18n.js";
import { tone, word } from "../core/terms.js";
import { icon } from "./icons.js";

/** @param {Child} text @param {Tone} [colour] */
export const badge = (text, colour = "plain") => h("span.badge", { "data-tone": colour }, text);

/** @param {string} term */
export const termBadge = (term) => badge(word(term), tone(term));

/** @param {Tone} colour @param {string} label */
export const dot = (colour, label) =>
  h("span.dot", { "data-tone": colour, role: "img", title: label, "aria-label": label });

/** @param {string | null | undefined} name */
export const gitBranch = (name) => name && h("span.branch", icon("branch"), h("span.clip", name));

/** @param {string | undefined} time in ISO 8601 */
export function timeAgo(time) {
  if (!time) return null;
  const exact = new Date(time).toLocaleString(language());
  return h("time.muted", { datetime: time, title: exact }, ago(time));
}

/** @param {string[] | null | undefined} paths */
export const pathList = (paths) => !!paths?.length && h("div.paths", paths.map((path) => h("code", path)));

/**
 * Text in which `backticks` mark code.
 * @param {string} text
 */
export const prose = (text) => text.split(/`([^`]+)`/).map((part, i) => (i % 2 ? h("code", part) : part));

/**
 * A line of someone's Markdown, in which **stars** also mark bold words. Those of a glob stay as they are.
 * @param {string} text
 */
export function markdownLine(text) {
  const parts = text.split(/(`[^`]+`)|\*\*([^\s*/](?:[^*]*[^\s*/])?)\*\*/);
  return parts.map((part, i) => part && (i % 3 === 2 ? h("strong", prose(part)) : prose(part)));
}

/** @param {string} text */
export const note = (text) => h("p.muted", prose(text));

/**
 * A lesser remark that follows a name on its line.
 * @param {string} text
 */
export const aside = (text) => h("span.muted", " · ", text);

/** @param {string} title @param {string} href */
export const titleLink = (title, href) => h("a.strong", { href }, title);
