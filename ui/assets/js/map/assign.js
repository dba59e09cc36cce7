// Hands a bug or TODO to a Session, with the grant that the work needs.
import { post, postOnce } from "../core/api.js";
import { h, redraw } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { visibleSessions } from "../core/project.js";
import { choice, labelled } from "../parts/controls.js";
import { ask } from "../parts/dialog.js";
import { aside, note } from "../parts/text.js";
import { complain, notify } from "../parts/toast.js";
import { treeOf } from "./tree.js";

/**
 * What the dialog holds besides its form.
 * @typedef {object} Offer
 * @property {string} nodeId
 * @property {Session} executor
 * @property {string[]} [lacking] the nodes that the Executor needs and may not edit; absent until the server has said
 */

/** @param {string} nodeId @param {string} kind bug or todo @param {Item} item */
export function askToAssign(nodeId, kind, item) {
  const title = t("Assign “{title}”", { title: item.title ?? "" });
  const executors = visibleSessions().filter((session) => session.role === "executor");
  if (!executors.length) {
    const advice = t("There is no Executor yet. Start an agent in this project, and it appears here.");
    return ask({ title, body: () => note(advice) });
  }
  const liveFirst = executors.toSorted((a, b) => Number(b.live) - Number(a.live));
  /** @type {Offer} */
  const offer = { nodeId, executor: liveFirst[0] };
  void chooseExecutor(offer, offer.executor);
  ask({
    title,
    confirm: t("Assign"),
    ready: () => !!offer.lacking,
    body: () => assignmentForm(offer, liveFirst),
    submit: (form) => assign(offer, kind, item, form),
  });
}

/** @param {Offer} offer @param {Session} executor */
async function chooseExecutor(offer, executor) {
  offer.executor = executor;
  offer.lacking = undefined;
  const answer = await post("/api/access-plan", { sessionId: executor.id, nodeId: offer.nodeId }).catch(complain);
  if (offer.executor === executor) offer.lacking = answer?.nodes ?? [];
  redraw();
}

/** @param {Offer} offer @param {Session[]} executors */
const assignmentForm = (offer, executors) => [
  h("div.picker", executors.map((executor) => executorChoice(offer, executor))),
  !!offer.lacking?.length && grantChoice(offer.lacking),
  choice(t("Review its plan first, and have a Tester check the result"), { name: "reviewed" }),
  labelled(t("Anything to add"), h("textarea", { name: "brief", rows: 2 })),
];

/** @param {Offer} offer @param {Session} executor */
function executorChoice(offer, executor) {
  const label = [executor.label, !executor.live && aside(t("Ended"))];
  const onchange = () => chooseExecutor(offer, executor);
  return choice(label, { type: "radio", name: "session", checked: executor === offer.executor, onchange });
}

/** @param {string[]} nodeIds */
function grantChoice(nodeIds) {
  const main = treeOf("main").data;
  const titles = nodeIds.map((id) => main?.byId.get(id)?.title ?? id);
  /**
   * A `checked` prop would tick it again at each redraw.
   * @param {HTMLInputElement} checkbox
   */
  const tickOnce = (checkbox) => {
    checkbox.checked = true;
  };
  return choice(t("Also grant {nodes}", { nodes: titles.join(", ") }), { name: "grant", created: tickOnce });
}

/** @param {Offer} offer @param {string} kind @param {Item} item @param {FormData} form */
async function assign({ nodeId, executor, lacking }, kind, item, form) {
  if (form.has("grant")) await post("/api/access", { sessionId: executor.id, addNodes: lacking });
  const assignment = await postOnce("/api/session-message", {
    sessionId: executor.id,
    nodeId,
    [`${kind}Id`]: String(item.id),
    mode: form.has("reviewed") ? "reviewed" : "session",
    brief: form.get("brief") || undefined,
  });
  notify(t("Assigned to {label}.", { label: executor.label }), { hint: assignment.notice });
}
