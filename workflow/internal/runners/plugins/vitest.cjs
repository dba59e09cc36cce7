// Writes vitest's results for comet. A --reporter would replace the configured ones, so this adds none: it gets hold of
// the run when vitest starts one of its own reporters, and reads the run's state as the process ends.
"use strict";
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { isMainThread } = require("node:worker_threads");
const { settings, leaveNodeOptions, ownPackage, isWanted, write } = require("./common.cjs");

let watching = false;
let byName = false;

/** @param {any} vitest */
function watch(vitest) {
  if (watching) return;
  watching = true;
  if (vitest.config.watch) return write(() => [{ event: "declined" }]);
  process.on("exit", (exitCode) => write(() => events(vitest, exitCode)));
  if (settings.keepGoing) {
    for (const { config } of [vitest, ...vitest.projects]) config.bail = 0;
  }
  if ((settings.keepGoing || settings.files) && vitest.coverageProvider?.options) {
    vitest.coverageProvider.options.thresholds = undefined;
  }
  if (settings.files) narrow(vitest);
}

/** @param {any} vitest */
function narrow(vitest) {
  const runFiles = vitest.runFiles.bind(vitest);
  // Before version 2.1, a specification was a pair of a project and a file.
  const isWantedSpecification = (/** @type {any} */ specification) =>
    isWanted(specification.moduleId ?? specification[1]);
  vitest.runFiles = (/** @type {any[]} */ specifications, /** @type {unknown[]} */ ...rest) =>
    runFiles(specifications.filter(isWantedSpecification), ...rest);
  vitest.config.passWithNoTests = true;
  const configs = [vitest, ...vitest.projects].map(({ config }) => config);
  byName = Boolean(settings.pattern) && !configs.some((config) => config.testNamePattern);
  if (!byName) return;
  for (const config of configs) config.testNamePattern = new RegExp(settings.pattern);
}

/** @param {any[]} errors */
function failure(errors) {
  const frames = errors.flatMap((error) => error.stacks || []).map((frame) => `${frame.file}:${frame.line}`);
  return {
    output: errors.map((error) => `${error.name || "Error"}: ${error.message}\n${error.diff || ""}`).join("\n"),
    trace: [...frames, ...errors.map((error) => error.stack)].join("\n"),
  };
}

/** @param {any} test */
function outcome(test) {
  const { state, errors = [], note = "" } = test.result || {};
  if (state === "fail") return { status: "failed", ...failure(errors) };
  if (state === "pass") return test.fails ? { status: "skipped", output: "expected to fail" } : { status: "passed" };
  if (test.mode === "todo") return { status: "skipped", output: "todo" };
  return state === "skip" || test.mode === "skip" ? { status: "skipped", output: note } : undefined;
}

/**
 * @param {any} suite A file, or a describe block in it.
 * @param {string} file
 * @param {string[]} titles
 * @param {boolean} abandoned Vitest calls the tests that it did not get to skipped, so that skips say nothing.
 * @returns {Iterable<object>}
 */
function* suiteEvents(suite, file, titles, abandoned) {
  const errors = suite.result?.errors || [];
  if (errors.length > 0) yield { event: "broken", file, ...failure(errors) };
  abandoned = abandoned || errors.length > 0;
  for (const task of suite.tasks) {
    if (task.type === "suite") {
      yield* suiteEvents(task, file, [...titles, task.name], abandoned);
      continue;
    }
    const name = [...titles, task.name].join(" > ");
    const result = outcome(task);
    const passedOver = abandoned || (byName && !new RegExp(settings.pattern).test(name));
    if (result && !(result.status === "skipped" && passedOver)) yield { event: "test", file, name, ...result };
  }
}

/**
 * @param {any} vitest
 * @param {number} exitCode
 */
function* events(vitest, exitCode) {
  const files = vitest.state.getFiles();
  const unfinished = files.some((/** @type {any} */ file) => ["run", "queued"].includes(file.result?.state));
  const bailed = [vitest, ...vitest.projects].some(({ config }) => config.bail > 0);
  const stopped = exitCode !== 0 && Boolean(vitest.isCancelling || bailed || unfinished || files.length === 0);
  for (const file of files) yield* suiteEvents(file, file.filepath, [], stopped);
  for (const error of vitest.state.getUnhandledErrors()) {
    yield { event: "broken", file: error.VITEST_TEST_PATH || "", ...failure([error]) };
  }
  yield { event: "end", partial: stopped || Boolean(vitest.config.changed) };
}

/** @param {{folder: string, major: number, minor: number}} vitest */
async function watchReporters({ folder, major, minor }) {
  const entry = major > 4 || (major === 4 && minor >= 1) ? "node.js" : "reporters.js";
  const { ReportersMap } = await import(pathToFileURL(path.join(folder, "dist", entry)).href);
  for (const { prototype } of Object.values(ReportersMap)) {
    const onInit = prototype.onInit;
    prototype.onInit = function (/** @type {unknown} */ vitest) {
      try {
        watch(vitest);
      } catch {} // Then the run is only wider than it could be.
      return onInit?.apply(this, arguments);
    };
  }
}

const own = isMainThread && ownPackage("vitest");
if (own) {
  leaveNodeOptions();
  const decline = () => write(() => [{ event: "declined" }]);
  if (own.major < 1) decline();
  else watchReporters(own).catch(decline);
}
