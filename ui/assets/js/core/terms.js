// How the server's terms read on the page.
import { language, t } from "./i18n.js";

/** @typedef {[word: string, tone?: Tone]} Wording */

/** @returns {Record<string, Wording>} */
const wordings = () => ({
  // A node's state, kind and standing
  dirty: [t("Not started")],
  untested: [t("Untested"), "warn"],
  success: [t("Passing"), "good"],
  failed: [t("Failed"), "bad"],
  module: [t("Module")],
  work: [t("Work")],
  proposed: [t("Proposed"), "accent"],
  accepted: [t("Accepted"), "good"],
  cancelled: [t("Cancelled")],

  // A node's fields
  node: [t("Node")],
  "(node)": [t("Node")],
  parentId: [t("Place")],
  order: [t("Place among its siblings")],
  title: [t("Title")],
  purpose: [t("Purpose")],
  owns: [t("Owns")],
  state: [t("State")],
  kind: [t("Kind")],
  files: [t("Files")],
  memories: [t("Memories")],
  ideas: [t("Ideas")],
  todos: [t("TODOs")],
  bugs: [t("Bugs")],
  dormant: [t("Lessons")],
  flows: [t("Flows")],

  // Bugs and TODOs
  bug: [t("Bug"), "bad"],
  todo: [t("TODO"), "accent"],
  open: [t("Open"), "bad"],
  fixed: [t("Fixed"), "warn"],
  resolved: [t("Resolved"), "good"],
  unfixable: [t("Unfixable")],
  pending: [t("Pending"), "warn"],
  processing: [t("In progress"), "accent"],
  done: [t("Done"), "good"],

  // Why a node is proposed
  "new-module": [t("New module")],
  "new-interface": [t("New interface")],
  "new-component": [t("New component")],
  "new-responsibility": [t("New responsibility")],

  // Differences between maps, and the operations that make them
  created: [t("Added"), "good"],
  deleted: [t("Deleted"), "bad"],
  moved: [t("Moved"), "accent"],
  updated: [t("Edited"), "warn"],
  document: [t("Document")],
  create: [t("Add"), "good"],
  update: [t("Edit"), "warn"],
  move: [t("Move"), "accent"],
  delete: [t("Delete"), "bad"],

  // Roles and actors
  executor: [t("Executor")],
  tester: [t("Tester"), "warn"],
  coordinator: [t("Coordinator"), "accent"],
  human: [t("You")],
  agent: [t("Agent")],
  system: ["comet"],

  // A change's status, and its evidence
  archived: [t("Archived"), "good"],
  abandoned: [t("Abandoned")],
  untracked: [t("Untracked"), "warn"],
  invalid: [t("Invalid"), "bad"],
  revalidated: [t("Current"), "good"],
  "rerun-required": [t("Needs a run"), "warn"],

  // Its notes, and its scenarios
  decision: [t("Decision")],
  "dead-end": [t("Dead end")],
  rule: [t("Rule"), "accent"],
  review: [t("Remark"), "warn"],
  skipped: [t("Now skipped"), "bad"],
  unknown: [t("Unsure"), "warn"],
  unlinked: [t("No test"), "warn"],

  // Publications
  ready: [t("Ready"), "good"],
  waiting: [t("Waiting for a merge"), "warn"],
  conflict: [t("Conflict"), "bad"],
  published: [t("Published"), "good"],
  unavailable: [t("No main branch"), "warn"],
  missing: [t("Nothing archived yet")],

  // An assignment's stages, and its Tester's verdicts
  queued: [t("Queued")],
  assigned: [t("Assigned"), "accent"],
  executing: [t("In progress"), "accent"],
  finished: [t("Finished"), "warn"],
  "plan-ready": [t("Plan to review"), "warn"],
  "plan-rejected": [t("Plan rejected"), "bad"],
  "awaiting-ci": [t("Waiting for a Tester"), "warn"],
  testing: [t("In test"), "accent"],
  "ci-failed": [t("Tests failed"), "bad"],
  "awaiting-merge": [t("Ready for review"), "warn"],
  "acceptance-rejected": [t("Rejected"), "bad"],
  rework: [t("In rework"), "accent"],
  interrupted: [t("Interrupted"), "warn"],
  resuming: [t("Resuming"), "accent"],
  cancelling: [t("Stopping"), "warn"],
  closing: [t("Closing")],
  closed: [t("Closed")],
  passed: [t("Passed"), "good"],
  incomplete: [t("Incomplete"), "warn"],

  // What became of a signal
  task: [t("Task"), "accent"],
  ignore: [t("Ignored")],
  "bad-case": [t("Bug"), "bad"],
});

/** @type {Map<string, Map<string, Wording>>} */
const byLanguage = new Map();

/** @param {string} term */
function lookUp(term) {
  if (!byLanguage.has(language())) byLanguage.set(language(), new Map(Object.entries(wordings())));
  return byLanguage.get(language())?.get(term);
}

/**
 * A term that has no wording shows as it is.
 * @param {string} term
 */
export const word = (term) => lookUp(term)?.[0] ?? term;

/** @param {string} term @returns {Tone} */
export const tone = (term) => lookUp(term)?.[1] ?? "plain";

/**
 * The phases of a change, in order.
 * @returns {Record<string, string>}
 */
export const phases = () => ({
  open: t("Open|phase"),
  design: t("Design"),
  build: t("Build"),
  verify: t("Verify"),
  archive: t("Archive"),
});
