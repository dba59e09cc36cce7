// The journal's records in a person's words and language. A stored record is English and can never be rewritten,
// so each row names its summary's form. A record that fits none shows as it is stored.
import { language, t } from "../core/i18n.js";
import { phases, word } from "../core/terms.js";

/**
 * In a form, {name} stands for any text, and {_} for text that is left out. {phase} and {term} are translated.
 * @typedef {[kind: string, form: string, wording: string]} Row
 */

/** @returns {Row[]} */
const changeRows = () => [
  ["change.init", "opened as {_}, in {phase}", t("Opened the change, in {phase}")],
  ["change.select", "selected", t("Took up the change")],
  ["change.set", "{values}", t("Set `{values}`")],
  ["change.bind", "bound to {branch}", t("Bound it to `{branch}`")],
  ["change.bind", "isolation {_}, on {branch}", t("Bound it to `{branch}`")],
  ["change.bind", "rebound from {from} to {to}", t("Moved it from `{from}` to `{to}`")],
  ["change.transition", "verify-fail: {_}, with the user's approval", t("Allowed another attempt, back in Build")],
  ["change.transition", "verify-fail: {_}", t("Verification failed; back to Build")],
  ["change.transition", "verify-pass: {_}", t("Verification passed")],
  ["change.transition", "archive-reopen: {_}", t("Withdrew the verification")],
  ["change.transition", "archive-confirm{_}", t("Confirmed the archive")],
  ["change.transition", "archived", t("Completed the change")],
  ["change.transition", "{_} → {phase}", t("Moved on to {phase}")],
  ["change.handoff", "{_}", t("Wrote the handoff")],
  ["change.report", "the verification report is {path}", t("Recorded the verification report `{path}`")],
  ["change.unconfirm", "the confirmation ended: {what} changed after it", t("The confirmation ended: {what} changed")],
  ["change.unconfirm", "{_}", t("The confirmation ended")],
  ["change.archive", "archived to {path}, merging {_}", t("Archived it to `{path}`")],
  ["change.abandon", "abandoned", t("Abandoned the change")],
  ["change.abandon", "{reason}", t("Abandoned the change: {reason}")],
  ["change.adopt", "{_}, in {phase}", t("Took it up from its files, in {phase}")],
  ["change.adopt", "{_}, into {phase}", t("Took it out of the archive, into {phase}")],
  ["change.restore", "rewrote {path} from the database", t("Restored `{path}`")],
  ["task.assign", "{_}", t("Numbered the tasks")],
  ["task.claim", "claimed {_}: {task}", t("Claimed a task: {task}")],
  ["task.release", "{_}", t("Gave up a task")],
  ["task.complete", "ticked {_}: {task}", t("Finished a task: {task}")],
  ["task.edit", "tasks.md was edited: {done} of {total} done", t("The tasks were edited: {done} of {total} done")],
  ["checkpoint.save", "{_}", t("Saved a checkpoint")],
  ["checkpoint.adopt", "{_}", t("Took up a checkpoint from its file")],
  ["check.start", "{_} started: {command}", t("Started `{command}`")],
  ["check.finish", "{_} status 0: {command}", t("`{command}` passed")],
  ["check.finish", "{_} status {status}: {command}", t("`{command}` failed with status {status}")],
  ["check.reuse", "{_}: {command}", t("The earlier pass of `{command}` still holds")],
  ["check.excuse", "{_}: {command}", t("`{command}` counts: only accepted failures remain")],
  ["check.note", "{_}: {command}", t("Reported a run of `{command}`, which comet did not see")],
  ["proof.accept", "waived {_}: {reason}", t("Waived the strict proof: {reason}")],
  ["proof.accept", "accepted as lost: {tests}", t("Answered for lost tests: {tests}")],
  ["proof.accept", "accepted as known: {tests}", t("Accepted known failures: {tests}")],
  ["spec.base", "{_}", t("Recorded the requirements that it alters")],
  ["spec.rebase", "{_}", t("Took the newer wording of the requirements that it alters")],
  ["spec.reviewed", "reviewed the work against {names}", t("Checked the work against {names}")],
  ["note.add", "{term} {_}: {text}", t("{term}: {text}")],
  ["note.retire", "{_}: {text}", t("Retired a note: {text}")],
  ["delivery.authorize", "authorized {action} on {branch}", t("Allowed the delivery `{action}` on `{branch}`")],
  ["delivery.observe", "{_} delivery: {status}", t("The delivery is now `{status}`")],
];

/** @returns {Row[]} */
const mapRows = () => [
  ["map.create", "{_}: {nodes}", t("Added {nodes}")],
  ["map.move", "{_}: {nodes}", t("Moved {nodes}")],
  ["map.delete", "{_}: {nodes}", t("Deleted {nodes}")],
  ["map.import", "{_}", t("Imported a map")],
  ["map.seed", "{_}", t("Drew the first map")],
  ["map.attach-bug", "{_}", t("Reported a bug")],
  ["map.update-bug", "{_}", t("Updated a bug")],
  ["map.assign", "{_}: {nodes}", t("Assigned work on {nodes}")],
  ["map.take", "{_}: {nodes}", t("Took on work on {nodes}")],
  ["map.review", "{_}: {nodes}", t("Reviewed a result on {nodes}")],
  ["map.archive", "{_}: {nodes}", t("Left a memory on {nodes}")],
  ["map.discard", "{_}: {nodes}", t("Discarded the edits of {nodes}")],
  ["map.publish", "{_}: {nodes}", t("Published {nodes} to Main")],
  ["map.sync", "{_}: {nodes}", t("Received {nodes} from the remote")],
  ["map.resolve", "{_}", t("Settled conflicts with Main")],
  ["map.grant", "granted every node", t("Let a Session edit the whole map")],
  ["map.grant", "revoked the grant", t("Revoked a Session's grant")],
  ["map.grant", "{_}", t("Limited a Session to some nodes")],
  ["map.role", "{name} is now {term}; {_}", t("Gave {name} the role {term}")],
  ["map.task", "task {_} is {term}, says {clone} ({_}): {text}", t("{term}, in the clone {clone}: {text}")],
  ["map.task", "task {_} did not count, since {_}", t("A step was undone, since another clone came first")],
  ["map.task", "task {_} is {term} ({_}): {text}", t("{term}: {text}")],
  ["map.send-back", "{name} was sent back: {remark}", t("Sent {name} back: {remark}")],
  ["map.send-back", "{name} may try again{_}", t("Told the agent of {name} to try again")],
  ["map", "{_}: the document", t("Edited the map")],
  ["map", "{_}: {nodes}", t("Edited {nodes}")],
  ["attachment.save", "saved {path}", t("Attached `{path}`")],
];

/** @returns {Row[]} */
const sessionRows = () => [
  ["session.start", "{_}", t("Started a conversation")],
  ["session.inherit", "{_}: carries on from \"{name}\"", t("Carries on from {name}")],
  ["session.rebind", "{_}: moved to {path}", t("Moved to `{path}`")],
  ["session.rename", "{name}: renamed from \"{before}\"", t("Renamed {before} to {name}")],
  ["session.interrupt", "{_}", t("Was interrupted")],
  ["session.end", "{name}: ended", t("Ended the conversation {name}")],
  ["session.archive", "{summary}", t("Archived its work: {summary}")],
  ["plan.start", "{summary}", t("Started a plan: {summary}")],
  ["plan.extend", "{summary}", t("Extended its plan: {summary}")],
  ["plan.finish", "{summary}", t("Finished its plan: {summary}")],
  ["plan.cancel", "{summary}", t("Cancelled its plan: {summary}")],
  ["signal.resolve", "{_} is resolved as {term}", t("Filed your prompt as: {term}")],
  ["signal.resolve", "{_} as this change", t("Filed your prompts under the change")],
];

/** @returns {Row[]} */
const projectRows = () => [
  ["project.init", "{_}", t("Set comet up")],
  ["project.upgrade", "added {keys} to {_}", t("Added `{keys}` to the configuration")],
  ["project.main", "the main branch is {branch}", t("The main branch is `{branch}`")],
  ["project.language", "records are written in {tag}", t("Set the language of records to `{tag}`")],
  ["project.gc", "{_}", t("Removed old records")],
  ["project.restore", "restored {path}; {_}", t("Restored `{path}`")],
  ["host", "edited {paths}", t("Edited a host's settings: `{paths}`")],
  ["sync.configure", "Main is shared through no remote", t("Turned sync off")],
  ["sync.configure", "Main is shared through {remote}, with {_}", t("Turned sync on for the team, with `{remote}`")],
  ["sync.configure", "Main is shared through {remote}", t("Turned sync on, with `{remote}`")],
  ["sync.lost", "{_}", t("A step was undone, since another clone came first")],
  ["file.conflict", "left {path} as {_} version is {saved}", t("Left `{path}` as it was edited; comet's is `{saved}`")],
  ["journal.gap", "{_}", t("Accepted a gap in the journal")],
];

/** @param {string} form */
function patternOf(form) {
  const literal = form.replace(/[.()]/g, "\\$&");
  const source = literal.replace(/\{(\w+)\}/g, (_, name) => (name === "_" ? ".*?" : `(?<${name}>.*?)`));
  return new RegExp(`^${source}$`);
}

/** @type {Map<string, { kind: string, pattern: RegExp, wording: string }[]>} */
const byLanguage = new Map();

function table() {
  if (!byLanguage.has(language())) {
    const rows = [...changeRows(), ...mapRows(), ...sessionRows(), ...projectRows()];
    byLanguage.set(language(), rows.map(([kind, form, wording]) => ({ kind, pattern: patternOf(form), wording })));
  }
  return byLanguage.get(language()) ?? [];
}

/** @param {string} name @param {string} value */
function translated(name, value) {
  if (name === "phase") return phases()[value] ?? value;
  return name === "term" ? word(value) : value;
}

/**
 * The first row that fits decides. A row's kind also stands for those below it.
 * @param {JournalRecord} record
 */
export function sentenceOf({ kind, summary }) {
  for (const row of table()) {
    const match = `${kind}.`.startsWith(`${row.kind}.`) && row.pattern.exec(summary);
    if (match) return row.wording.replace(/\{(\w+)\}/g, (_, name) => translated(name, match.groups?.[name] ?? ""));
  }
  return undefined;
}
