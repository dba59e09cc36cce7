// Text that is edited in place. From the first keystroke it is a draft, until it is saved or discarded.
import { Refusal, asRefusal } from "../core/api.js";
import { focus, h, redraw } from "../core/dom.js";
import { dropDraft, findDraft, keepDraft } from "../core/drafts.js";
import { t } from "../core/i18n.js";
import { refresh } from "../core/query.js";
import { complain } from "../parts/toast.js";
import { button, primary } from "../parts/widgets.js";
import { newId } from "./edits.js";

/** @typedef {import("../core/drafts.js").Draft} Draft */

/** @type {Set<string>} */
const saving = new Set();

/** Refuses to save over text that the draft did not start from. @param {string} saved @param {Draft} draft */
export function requireBase(saved, draft) {
  if (saved !== draft.base && saved !== draft.text.trim()) throw new Refusal("DRAFT_CONFLICT", t("Someone changed this while you were editing."));
}

/**
 * A field with `adds` is the blank line that adds an item. One with `lines` takes Enter as a line break.
 * @param {Target} target
 * @param {{ slot: string, label: string, value: string, placeholder?: string, adds?: boolean, lines?: boolean, save: (draft: Draft) => Promise<unknown> }} field
 */
export function editable(target, { slot, label, value, placeholder, adds, lines, save }) {
  const draft = findDraft(target, slot), key = JSON.stringify([target, slot]);
  const conflict = !!draft && !saving.has(key) && value !== draft.base && value !== draft.text.trim();
  const shown = value.replace(/\r\n?/g, "\n"); // as a textarea will hold it
  const discard = () => dropDraft(target, slot);

  /** @param {Draft} sent */
  const submit = async (sent) => {
    if (saving.has(key)) return;
    if (adds && !sent.text.trim()) return discard();
    saving.add(key);
    try {
      await save(sent);
      await refresh();
      const latest = findDraft(target, slot); // typing may have gone on meanwhile
      if (!latest || latest.text === sent.text) discard();
      else keepDraft(adds ? { ...latest, id: newId(""), text: latest.text.replace(sent.text, "") } : { ...latest, base: sent.text.trim() });
    } catch (error) {
      if (asRefusal(error).code === "DRAFT_CONFLICT") await refresh();
      else complain(error);
    }
    saving.delete(key);
    redraw();
  };

  const oninput = (/** @type {any} */ { target: { value: text } }) => {
    if (text === shown && !saving.has(key)) discard();
    else keepDraft({ ...target, slot, label, base: value, id: newId(""), ...draft, text });
  };
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    if (event.isComposing) return;
    if (event.key === "Escape" && draft) discard();
    else if (event.key === "Escape") focus(".canvas");
    if (event.key !== "Enter" || event.shiftKey || (lines && !event.ctrlKey && !event.metaKey)) return;
    event.preventDefault();
    if (draft && !conflict) void submit(draft);
  };

  const text = draft?.text ?? shown;
  return h("div.field", { key, "data-slot": slot.split(":")[0], "data-draft": !!draft },
    h("textarea", { "aria-label": label, placeholder: placeholder ?? label, rows: text.split("\n").length, value: text, oninput, onkeydown }),
    conflict && h("div.callout", { "data-tone": "warn", role: "alert" }, h("div.strong", t("Someone changed this while you were editing.")), h("div.text", value || t("Nothing"))),
    draft && h("div.controls", conflict
      ? [button(t("Take theirs"), discard), primary(t("Save mine"), () => submit({ ...draft, base: value }))]
      : [button(t("Discard"), discard), primary(t("Save"), () => submit(draft))]));
}
