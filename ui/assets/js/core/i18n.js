// Translation. The English text is the key; what follows a | tells apart two senses of a word.
import { changes } from "../zh/changes.js";
import { common } from "../zh/common.js";
import { map } from "../zh/map.js";
import { oversight } from "../zh/oversight.js";

/** @type {Record<string, string>} */
const zh = { ...changes, ...common, ...map, ...oversight };

let current = "en";

export const language = () => current;

/** @param {string} tag such as "zh-CN" */
export function setLanguage(tag) {
  current = tag.startsWith("zh") ? "zh" : "en";
}

/**
 * @param {string} english with {names} to fill in
 * @param {Record<string, string | number>} values
 */
export function t(english, values = {}) {
  const text = current === "zh" && Object.hasOwn(zh, english) ? zh[english] : english.split("|")[0];
  return text.replace(/\{(\w+)\}/g, (whole, name) => String(values[name] ?? whole));
}
