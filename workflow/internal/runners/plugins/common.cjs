// What comet's scripts for Node's test runners share. They sit in a scratch folder, beside the run's settings.
"use strict";
const fs = require("node:fs");
const path = require("node:path");

/** @type {{option: string, files: string[] | null, pattern: string, keepGoing: boolean}} */
const settings = JSON.parse(fs.readFileSync(path.join(__dirname, "settings.json"), "utf8"));

/** How much of a failure's text is written. */
const kept = 8000;

/** Keeps the script from the workers and the programs that tests start. */
function leaveNodeOptions() {
  const others = (process.env.NODE_OPTIONS || "").replace(settings.option, "").trim();
  if (others) process.env.NODE_OPTIONS = others;
  else delete process.env.NODE_OPTIONS;
}

/** @param {string} file */
function realPath(file) {
  try {
    return fs.realpathSync(file);
  } catch {
    return file;
  }
}

/**
 * Returns the package whose program this process is, if it has one of the names.
 * @param {string[]} names
 * @returns {{folder: string, major: number, minor: number} | undefined}
 */
function ownPackage(...names) {
  const program = path.dirname(realPath(process.argv[1] || "."));
  for (const folder of [program, path.dirname(program)]) {
    if (!names.includes(path.basename(folder))) continue;
    try {
      const { version } = JSON.parse(fs.readFileSync(path.join(folder, "package.json"), "utf8"));
      const [major, minor] = version.split(".").map(Number);
      return { folder, major, minor };
    } catch {
      return undefined;
    }
  }
}

const wanted = new Set((settings.files || []).map(realPath));

/** @param {string} file */
function isWanted(file) {
  return wanted.size === 0 || wanted.has(realPath(file));
}

/**
 * Writes the report. A failure to do so must not fail the run: comet then names the report as missing or cut off.
 * @param {() => Iterable<object>} events
 */
function write(events) {
  try {
    const clip = (/** @type {string} */ key, /** @type {unknown} */ value) =>
      key === "output" || key === "trace" ? String(value ?? "").slice(0, kept) : value;
    const lines = Array.from(events(), (event) => JSON.stringify(event, clip) + "\n");
    fs.writeFileSync(path.join(__dirname, `${Date.now()}-${process.pid}.jsonl`), lines.join(""));
  } catch {}
}

module.exports = { settings, leaveNodeOptions, realPath, ownPackage, isWanted, write };
