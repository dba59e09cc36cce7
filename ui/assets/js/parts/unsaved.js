// Lists the drafts, so that none is forgotten, even one whose entry is gone.
import { h } from "../core/dom.js";
import { allDrafts, dropDraft } from "../core/drafts.js";
import { t } from "../core/i18n.js";
import { mapHref } from "../core/route.js";
import { button, linkButton } from "./controls.js";
import { ask, closeDialog } from "./dialog.js";
import { boxOrNote, entry } from "./layout.js";
import { dot, note } from "./text.js";

/** @import { Draft } from "../core/drafts.js" */

export const draftList = () => boxOrNote(allDrafts().map(draftEntry), t("Nothing is unsaved."));

/** @param {Draft} draft */
function draftEntry(draft) {
  return entry({
    key: `${draft.view} ${draft.nodeId} ${draft.slot}`,
    heading: h("span.muted", draft.label),
    body: h("p.text", draft.text),
    buttons: [
      button(t("Discard"), () => dropDraft(draft, draft.slot)),
      linkButton(t("Go to it"), mapHref(draft.view, draft.nodeId), { onclick: closeDialog }),
    ],
  });
}

/** The sidebar's count of drafts. */
export function draftNotice() {
  const count = allDrafts().length;
  if (!count) return null;
  return h("button.status", { "data-status": "drafts", onclick: showDrafts },
    dot("warn", t("Drafts")),
    t("Unsaved: {count}", { count }),
  );
}

function showDrafts() {
  const advice = t("While the tab that typed a draft is open, agents wait before they use that map.");
  ask({ title: t("Unsaved drafts"), body: () => [note(advice), draftList()] });
}
