// Times, commands and stored values, as text for people.
import { language, t } from "./i18n.js";
import { word } from "./terms.js";

/** @type {[Intl.RelativeTimeFormatUnit, number][]} */
const secondsPerUnit = [["day", 86400], ["hour", 3600], ["minute", 60]];

/** @param {string} time in ISO 8601 */
export function ago(time) {
  const elapsed = (Date.now() - Date.parse(time)) / 1000;
  for (const [unit, seconds] of secondsPerUnit) {
    if (elapsed >= seconds) {
      const format = new Intl.RelativeTimeFormat(language(), { style: "narrow" });
      return format.format(-Math.floor(elapsed / seconds), unit);
    }
  }
  return t("just now");
}

/** @param {number} ms */
export const duration = (ms) => (ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`);

/**
 * Quotes argv for a POSIX shell, so that a pasted command means the same.
 * @param {string[]} argv
 */
export const commandLine = (argv) => argv.map(shellWord).join(" ");

/** @param {string} argument */
function shellWord(argument) {
  const isSafe = /^[\w@%+=:,./-]+$/.test(argument);
  return isSafe ? argument : `'${argument.replaceAll("'", "'\\''")}'`;
}

/**
 * Any value as text: an item by its words, a list by lines.
 * @param {any} value @returns {string}
 */
export function asText(value) {
  if (value == null) return "";
  if (Array.isArray(value)) return value.map(asText).join("\n");
  if (typeof value !== "object") return String(value);
  const words = value.text ?? value.title ?? value.message ?? value.description ?? value.path;
  if (typeof words !== "string") return JSON.stringify(value);
  const status = value.status && `(${word(value.status)})`;
  const details = value.desc && `· ${value.desc}`;
  return [words, status, details].filter(Boolean).join(" ");
}
