// A reporter for node --test that writes its results for comet, and prints nothing.
"use strict";
const path = require("node:path");
const { fileURLToPath } = require("node:url");
const { leaveNodeOptions, realPath, write } = require("./common.cjs");

leaveNodeOptions();
// Each reporter adds listeners to one stream, and with a third Node would warn of a leak.
require("node:events").defaultMaxListeners += 10;

/** @typedef {{data: any, failed: boolean, children: Result[]}} Result */

/** @param {any} data */
function failure(data) {
  const error = data.details.error?.cause ?? data.details.error;
  return { output: error?.message ?? error, trace: `${error?.stack}\n${data.file}:${data.line}` };
}

/** @param {Result} result */
function outcome({ data, failed }) {
  const mark = data.skip ?? data.todo;
  if (mark !== undefined && mark !== false) return { status: "skipped", output: typeof mark === "string" ? mark : "" };
  return failed ? { status: "failed", ...failure(data) } : { status: "passed" };
}

/**
 * @param {Result} result
 * @param {string} file
 * @param {string} prefix
 * @param {string} group
 * @returns {Iterable<object>}
 */
function* resultEvents(result, file, prefix, group) {
  const name = prefix + result.data.name;
  if (result.data.details.type !== "suite") {
    yield { event: "test", file, name, group, ...outcome(result) };
    group = group || name;
  } else if (result.failed && result.data.details.error?.failureType !== "subtestsFailed") {
    yield { event: "broken", file, ...failure(result.data) };
  }
  for (const child of result.children) yield* resultEvents(child, file, name + " > ", group);
}

/**
 * Node makes a test of a file that has none, or that fails outside them.
 * @param {any} data
 */
function standsForFile(data) {
  return data.nesting === 0 && Boolean(data.file) && realPath(path.resolve(data.name)) === realPath(data.file);
}

/** @param {AsyncIterable<{type: string, data: any}>} source */
module.exports = async function* (source) {
  /** @type {object[]} */
  const events = [];
  /** @type {Result[][]} The results at each depth that wait for their parent's. */
  const levels = [];
  /** @type {Map<string, string>} */
  const stderr = new Map();
  let partial = false;
  let anyFailed = false;
  // Node says nothing of a file that dies after one of its tests has failed.
  let unfinished = 0;
  for await (const { type, data } of source) {
    if (type === "test:stderr") {
      const file = realPath(path.resolve(data.file));
      stderr.set(file, ((stderr.get(file) || "") + data.message).slice(-4000));
    }
    if (!["test:enqueue", "test:pass", "test:fail"].includes(type)) continue;
    const failed = type === "test:fail";
    anyFailed = anyFailed || failed;
    const file = (data.file || "").startsWith("file:") ? fileURLToPath(data.file) : data.file;
    const isFile = standsForFile({ ...data, file });
    if (data.nesting === 0 && !isFile) unfinished += type === "test:enqueue" ? 1 : -1;
    if (type === "test:enqueue") continue;
    if (isFile) {
      levels.length = 0;
      if (failed) events.push({ event: "broken", file, output: stderr.get(realPath(file)) || failure(data).output });
      const { signal, failureType } = data.details.error || {};
      partial = partial || Boolean(signal) || failureType === "testTimeoutFailure";
      continue;
    }
    const result = { data: { ...data, file }, failed, children: levels[data.nesting + 1] || [] };
    levels.length = data.nesting + 1;
    if (data.nesting > 0) (levels[data.nesting] ??= []).push(result);
    else for (const event of resultEvents(result, file, "", "")) events.push(event);
  }
  write(() => [...events, { event: "end", partial: partial || (anyFailed && unfinished > 0) }]);
};
