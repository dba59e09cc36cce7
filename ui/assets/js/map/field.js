// Text that is edited in place. From the first keystroke it is a draft, until it is saved or discarded.
import { Refusal, asRefusal } from "../core/api.js";
import { focus, h, redraw } from "../core/dom.js";
import { dropDraft, findDraft, keepDraft } from "../core/drafts.js";
import { t } from "../core/i18n.js";
import { refresh } from "../core/query.js";
import { button, controls, primaryButton } from "../parts/controls.js";
import { alertCallout } from "../parts/layout.js";
import { complain } from "../parts/toast.js";
import { randomDigits } from "./values.js";

/** @import { Draft } from "../core/drafts.js" */

/**
 * @typedef {object} Field
 * @property {Target} target
 * @property {string} slot names the field within its node; the part before a colon picks its style
 * @property {string} label
 * @property {string} value the saved text
 * @property {string} [placeholder]
 * @property {() => void} [enter] what Enter and Save do, if not to save in place
 * @property {boolean} [multiline] whether Enter breaks the line, and Ctrl+Enter saves
 * @property {(draft: Draft) => Promise<unknown>} save
 */

/**
 * The keys of the fields whose save is on its way.
 * @type {Set<string>}
 */
const saving = new Set();

/** @param {Field} field */
const keyOf = ({ target, slot }) => JSON.stringify([target, slot]);

/** @param {Field} field */
const discard = ({ target, slot }) => dropDraft(target, slot);

/**
 * The saved text, as a textarea will hold it.
 * @param {Field} field
 */
const savedText = (field) => field.value.replace(/\r\n?/g, "\n");

/** @param {string} saved @param {Draft} draft */
const changedMeanwhile = (saved, draft) => saved !== draft.base && saved !== draft.text.trim();

/**
 * Refuses to save over text that the draft did not start from.
 * @param {string} saved @param {Draft} draft
 */
export function requireBase(saved, draft) {
  if (changedMeanwhile(saved, draft)) {
    throw new Refusal("DRAFT_CONFLICT", t("Someone changed this while you were editing."));
  }
}

/** @param {Field} field */
export function editable(field) {
  const key = keyOf(field);
  const draft = findDraft(field.target, field.slot);
  const inConflict = !!draft && !saving.has(key) && changedMeanwhile(field.value, draft);
  const text = draft?.text ?? savedText(field);
  const textarea = h("textarea", {
    "aria-label": field.label,
    placeholder: field.placeholder ?? field.label,
    rows: text.split("\n").length,
    value: text,
    oninput: (event) => recordTyping(field, draft, event.target.value),
    onkeydown: (event) => pressKey(event, field, draft, inConflict),
  });
  return h("div.field", { key, "data-slot": field.slot.split(":")[0], "data-draft": !!draft },
    textarea,
    draft && (inConflict ? conflictChoice(field, draft) : draftButtons(field, draft)),
  );
}

/** @param {Field} field @param {Draft} draft */
const draftButtons = (field, draft) => controls(
  button(t("Discard"), () => discard(field)),
  primaryButton(t("Save"), field.enter ?? (() => submit(field, draft))),
);

/** @param {Field} field @param {Draft} draft */
const conflictChoice = (field, draft) => [
  alertCallout("warn",
    h("div.strong", t("Someone changed this while you were editing.")),
    h("div.text", field.value || t("Nothing")),
  ),
  controls(
    button(t("Take theirs"), () => discard(field)),
    primaryButton(t("Save mine"), () => submit(field, { ...draft, base: field.value })),
  ),
];

/** @param {Field} field @param {Draft | undefined} draft @param {string} text */
function recordTyping(field, draft, text) {
  const isUnchanged = text === savedText(field) || !(text + field.value).trim();
  if (isUnchanged && !draft?.files?.length && !saving.has(keyOf(field))) return discard(field);
  keepDraft({ ...freshDraft(field), ...draft, text });
}

/** @param {Field} field @returns {Draft} */
export const freshDraft = ({ target, slot, label, value }) =>
  ({ ...target, slot, label, base: value, text: value, id: randomDigits() });

/** @param {KeyboardEvent} event @param {Field} field @param {Draft | undefined} draft @param {boolean} inConflict */
function pressKey(event, field, draft, inConflict) {
  if (event.isComposing) return;
  if (event.key === "Escape") return draft ? discard(field) : focus(".canvas");
  const breaksLine = event.shiftKey || (field.multiline && !event.ctrlKey && !event.metaKey);
  if (event.key !== "Enter" || breaksLine) return;
  event.preventDefault();
  if (field.enter) field.enter();
  else if (draft && !inConflict) void submit(field, draft);
}

/** @param {Field} field @param {Draft} draft */
async function submit(field, draft) {
  const key = keyOf(field);
  if (saving.has(key)) return;
  saving.add(key);
  try {
    await field.save(draft);
    await refresh();
    keepLaterTyping(field, draft);
  } catch (error) {
    if (asRefusal(error).code === "DRAFT_CONFLICT") await refresh();
    else complain(error);
  }
  saving.delete(key);
  redraw();
}

/**
 * Ends a draft that has been saved. What was typed during the save goes on as a new one.
 * @param {Field} field @param {Draft} saved
 */
function keepLaterTyping(field, saved) {
  const latest = findDraft(field.target, field.slot);
  if (!latest || latest.text === saved.text) discard(field);
  else keepDraft({ ...latest, base: saved.text.trim() });
}
