// How the server's terms, times and commands read on the page.
import { language, t } from "./i18n.js";

/** @returns {Record<string, [string, Tone?]>} */
const terms = () => ({
  dirty: [t("Not started")], untested: [t("Untested"), "warn"], success: [t("Passing"), "good"], failed: [t("Failed"), "bad"],
  module: [t("Module")], work: [t("Work")], proposed: [t("Proposed"), "accent"], accepted: [t("Accepted"), "good"], cancelled: [t("Cancelled")],
  bug: [t("Bug"), "bad"], todo: [t("TODO"), "accent"], open: [t("Open"), "bad"], fixed: [t("Fixed"), "warn"], resolved: [t("Resolved"), "good"],
  unfixable: [t("Unfixable")], pending: [t("Pending"), "warn"], processing: [t("In progress"), "accent"], done: [t("Done"), "good"],
  node: [t("Node")], title: [t("Title")], purpose: [t("Purpose")], owns: [t("Owns")], state: [t("State")], kind: [t("Kind")], files: [t("Files")],
  memories: [t("Memories")], ideas: [t("Ideas")], todos: [t("TODOs")], bugs: [t("Bugs")], dormant: [t("Lessons")], flows: [t("Flows")],
  "new-module": [t("New module")], "new-interface": [t("New interface")], "new-component": [t("New component")], "new-responsibility": [t("New responsibility")],
  created: [t("Added"), "good"], deleted: [t("Deleted"), "bad"], moved: [t("Moved"), "accent"], updated: [t("Edited"), "warn"], document: [t("Document")],
  executor: [t("Executor")], tester: [t("Tester"), "warn"], coordinator: [t("Coordinator"), "accent"], human: [t("You")], agent: [t("Agent")], system: ["comet"],
  archived: [t("Archived"), "good"], abandoned: [t("Abandoned")], untracked: [t("Untracked"), "warn"], invalid: [t("Invalid"), "bad"],
  revalidated: [t("Current"), "good"], "rerun-required": [t("Needs a run"), "warn"],
  ready: [t("Ready"), "good"], waiting: [t("Waiting for a merge"), "warn"], conflict: [t("Conflict"), "bad"], published: [t("Published"), "good"],
  unavailable: [t("No main branch"), "warn"], missing: [t("Nothing archived yet")],
  queued: [t("Queued")], assigned: [t("Assigned"), "accent"], executing: [t("In progress"), "accent"], finished: [t("Finished"), "warn"],
  "plan-ready": [t("Plan to review"), "warn"], "plan-rejected": [t("Plan rejected"), "bad"], "awaiting-ci": [t("Waiting for a Tester"), "warn"],
  testing: [t("In test"), "accent"], "ci-failed": [t("Tests failed"), "bad"], "awaiting-merge": [t("Ready for review"), "warn"],
  "acceptance-rejected": [t("Rejected"), "bad"], rework: [t("In rework"), "accent"], interrupted: [t("Interrupted"), "warn"], closed: [t("Closed")],
  resuming: [t("Resuming"), "accent"], cancelling: [t("Stopping"), "warn"], closing: [t("Closing")],
  create: [t("Add"), "good"], update: [t("Edit"), "warn"], move: [t("Move"), "accent"], delete: [t("Delete"), "bad"], task: [t("Task"), "accent"], ignore: [t("Ignored")], "bad-case": [t("Bug"), "bad"],
  passed: [t("Passed"), "good"], incomplete: [t("Incomplete"), "warn"],
});

/** @type {Map<string, Map<string, [string, Tone?]>>} */
const byLanguage = new Map();

/** @param {string} term */
function lookUp(term) {
  if (!byLanguage.has(language())) byLanguage.set(language(), new Map(Object.entries(terms())));
  return byLanguage.get(language())?.get(term);
}

/** A term that has no wording shows as it is. @param {string} term */
export const word = (term) => lookUp(term)?.[0] ?? term;

/** @param {string} term @returns {Tone} */
export const tone = (term) => lookUp(term)?.[1] ?? "plain";

/** @returns {Record<string, string>} */
export const phases = () => ({ open: t("Open|phase"), design: t("Design"), build: t("Build"), verify: t("Verify"), archive: t("Archive") });

/** @param {string} time in ISO 8601 */
export function ago(time) {
  const seconds = (Date.now() - Date.parse(time)) / 1000;
  /** @type {[Intl.RelativeTimeFormatUnit, number][]} */
  const units = [["day", 86400], ["hour", 3600], ["minute", 60]];
  const unit = units.find(([, length]) => seconds >= length);
  return unit ? new Intl.RelativeTimeFormat(language(), { style: "narrow" }).format(-Math.floor(seconds / unit[1]), unit[0]) : t("just now");
}

/** Quotes argv for a POSIX shell, so that a pasted command means the same. @param {string[]} argv */
export const commandLine = (argv) => argv.map((arg) => (/^[\w@%+=:,./-]+$/.test(arg) ? arg : `'${arg.replaceAll("'", "'\\''")}'`)).join(" ");

/** Any value as text for people: an item by its words, a list by lines. @param {any} value @returns {string} */
export function plain(value) {
  if (value == null) return "";
  if (Array.isArray(value)) return value.map(plain).join("\n");
  if (typeof value !== "object") return String(value);
  const words = value.text ?? value.title ?? value.message ?? value.description ?? value.path;
  if (typeof words !== "string") return JSON.stringify(value);
  return [words, value.status && `(${word(value.status)})`, value.desc && `· ${value.desc}`].filter(Boolean).join(" ");
}
