// Writes jest's results for comet. It reads what jest gathers anyway, so the configured reporters stay as they are.
"use strict";
const Module = require("node:module");
const { settings, leaveNodeOptions, ownPackage, isWanted, write } = require("./common.cjs");

const jest = ownPackage("jest", "jest-cli");

/** @type {any} Jest's AggregatedResult, which it fills as the run goes. */
let results;
let byName = false;
let remembers = false;

/** @param {any} config Jest's GlobalConfig. */
function adjusted(config) {
  const changes = {};
  remembers = Boolean(config.onlyFailures || config.onlyChanged);
  if (settings.keepGoing) Object.assign(changes, { bail: 0, coverageThreshold: undefined });
  if (settings.files) {
    const filter = config.filter || __filename;
    Object.assign(changes, { filter, passWithNoTests: true, coverageThreshold: undefined });
  }
  byName = Boolean(settings.pattern) && !config.testNamePattern;
  if (byName) Object.assign(changes, { testNamePattern: settings.pattern });
  return Object.freeze({ ...config, ...changes });
}

/**
 * Returns one of jest's packages with a function wrapped, and any other module as it is.
 * @param {string} name
 * @param {any} exported
 */
function wrapped(name, exported) {
  if (name === "@jest/test-result" && exported.makeEmptyAggregatedTestResult) {
    return { ...exported, makeEmptyAggregatedTestResult: () => (results = exported.makeEmptyAggregatedTestResult()) };
  }
  if (name === "jest-config" && exported.readConfigs) {
    const readConfigs = async (/** @type {unknown[]} */ ...args) => {
      const configs = await exported.readConfigs(...args);
      return { ...configs, globalConfig: adjusted(configs.globalConfig) };
    };
    return { ...exported, readConfigs };
  }
  return exported;
}

/** @param {any} test Jest's AssertionResult. */
function outcome(test) {
  if (test.status === "failed") return { status: "failed", output: test.failureMessages.join("\n") };
  if (test.status === "passed" && test.failing) return { status: "skipped", output: "expected to fail" };
  if (test.status === "passed") return { status: "passed" };
  return { status: "skipped", output: test.status === "todo" ? "todo" : "" };
}

/** @param {number} exitCode */
function* events(exitCode) {
  for (const suite of results.testResults) {
    const file = suite.testFilePath;
    if (suite.testExecError) {
      const { message, stack } = suite.testExecError;
      const trace = `${suite.failureMessage}\n${stack}`;
      yield { event: "broken", file, output: message || suite.failureMessage, trace };
    }
    for (const test of suite.testResults) {
      const name = [...test.ancestorTitles, test.title].join(" > ");
      const result = outcome(test);
      // Jest calls a test skipped when the pattern passes over it.
      if (byName && result.status === "skipped" && !new RegExp(settings.pattern).test(name)) continue;
      yield { event: "test", file, name, ...result };
    }
  }
  const stopped = results.wasInterrupted || results.testResults.length < results.numTotalTestSuites;
  yield { event: "end", partial: remembers || (stopped && exitCode !== 0) };
}

if (jest) {
  leaveNodeOptions();
  if (jest.major < 27) {
    write(() => [{ event: "declined" }]);
  } else {
    const loader = /** @type {any} */ (Module);
    const load = loader._load;
    loader._load = function (/** @type {string} */ name) {
      return wrapped(name, load.apply(this, arguments));
    };
    process.on("exit", (exitCode) => results && write(() => events(exitCode)));
  }
}

/**
 * Jest's `filter`, which narrows within what jest has found.
 * @param {string[]} files
 */
module.exports = (files) => ({
  filtered: files.filter(isWanted).map((file) => (jest && jest.major < 30 ? { test: file } : file)),
});
