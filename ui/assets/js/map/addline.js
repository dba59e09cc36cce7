// The blank line that adds an entry to a list. Enter clears it at once, and the entry waits above it, as a draft of
// its own, until it is saved. So a slow or lost answer never mixes it with the next one.
import { h, redraw } from "../core/dom.js";
import { allDrafts, dropDraft, findDraft, keepDraft } from "../core/drafts.js";
import { t } from "../core/i18n.js";
import { refresh } from "../core/query.js";
import { button, controls, primaryButton } from "../parts/controls.js";
import { complain } from "../parts/toast.js";
import { attachmentRow, takesFiles } from "./attachments.js";
import { editable, freshDraft } from "./field.js";
import { uploadsOf } from "./uploads.js";

/** @import { Draft } from "../core/drafts.js" */
/** @import { Field } from "./field.js" */
/** @import { FileOwner } from "./uploads.js" */

/**
 * The IDs of the entries whose save is on its way.
 * @type {Set<string | undefined>}
 */
const sending = new Set();

/** Entries are saved one by one, in the order in which they were typed. */
let lastSave = Promise.resolve();

/** @param {Field} field */
export function addLine(field) {
  const owner = fileOwner(field);
  return [
    waitingEntries(field).map((draft) => waitingRow(field, draft)),
    h("div.add-line", takesFiles(owner), editable({ ...field, enter: () => enter(field) }), attachmentRow(owner)),
  ];
}

/**
 * A file that is pasted on the line waits in its draft, and is saved with the entry.
 * @param {Field} field @returns {FileOwner}
 */
function fileOwner(field) {
  const typed = () => findDraft(field.target, field.slot);
  return {
    ...field.target,
    slot: field.slot,
    files: typed()?.files,
    isUnsaved: true,
    editFiles: async (change) => keepDraft({ ...freshDraft(field), ...typed(), files: change(typed()?.files) }),
  };
}

/** @param {Field} field */
const waitingEntries = ({ target, slot }) => allDrafts().filter((draft) =>
  draft.view === target.view && draft.nodeId === target.nodeId && draft.slot === `${slot}:${draft.id}`);

/** @param {Field} field @param {Draft} draft */
const waitingRow = (field, draft) => h("div.field", { key: draft.slot, "data-draft": true },
  h("div.text.muted", draft.text),
  !sending.has(draft.id) && controls(
    button(t("Discard"), () => dropDraft(draft, draft.slot)),
    primaryButton(t("Save"), () => send(field, draft)),
  ),
);

/**
 * Sends what is on the line, once it has words and all its files, after any entry whose save has failed.
 * @param {Field} field
 */
function enter(field) {
  const typed = findDraft(field.target, field.slot);
  if (typed?.text.trim() && !uploadsOf(fileOwner(field)).length) {
    keepDraft({ ...typed, slot: `${field.slot}:${typed.id}` });
    dropDraft(field.target, field.slot);
  }
  for (const draft of waitingEntries(field)) send(field, draft);
}

/** @param {Field} field @param {Draft} draft */
function send(field, draft) {
  if (sending.has(draft.id)) return;
  sending.add(draft.id);
  lastSave = lastSave.then(() => save(field, draft));
}

/** @param {Field} field @param {Draft} draft */
async function save(field, draft) {
  try {
    await field.save(draft);
    await refresh();
    dropDraft(draft, draft.slot);
  } catch (error) {
    complain(error);
  }
  sending.delete(draft.id);
  redraw();
}
