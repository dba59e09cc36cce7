// Lists the drafts, so that none is forgotten, even one whose entry is gone.
import { h } from "../core/dom.js";
import { allDrafts, dropDraft } from "../core/drafts.js";
import { t } from "../core/i18n.js";
import { nodeHref } from "../core/route.js";
import { entry } from "./decisions.js";
import { ask, closeDialog } from "./dialog.js";
import { button, dot, note } from "./widgets.js";

export const draftList = () => (allDrafts().length
  ? h("div.box", allDrafts().map((draft) => entry(`${draft.view} ${draft.nodeId} ${draft.slot}`, h("span.muted", draft.label),
    [button(t("Discard"), () => dropDraft(draft, draft.slot)), h("a.button", { href: nodeHref(draft.view, draft.nodeId), onclick: closeDialog }, t("Go to it"))], h("p.text", draft.text))))
  : note(t("Nothing is unsaved.")));

export const draftNotice = () => allDrafts().length > 0 && h("button.status", {
  "data-status": "drafts",
  onclick: () => ask({ title: t("Unsaved drafts"), body: () => [note(t("While the tab that typed a draft is open, agents wait before they use that map.")), draftList()] }),
}, dot("warn", t("Drafts")), t("Unsaved: {count}", { count: allDrafts().length }));
