// Hands a bug or TODO to a Session, with the grant that the work needs.
import { commit, get, post, postOnce, url } from "../core/api.js";
import { h, redraw } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { nameOfSession, remoteSessions, visibleSessions } from "../core/project.js";
import { choice, labelled } from "../parts/controls.js";
import { ask } from "../parts/dialog.js";
import { aside, note } from "../parts/text.js";
import { complain, notify } from "../parts/toast.js";
import { noNodeId, pathTo, readTree, treeOf } from "./tree.js";
import { asItem, listOf } from "./values.js";

/** @typedef {Session | RemoteSession} Executor */

/**
 * What the dialog holds besides its form.
 * @typedef {object} Offer
 * @property {Target} target where the item is
 * @property {{ id: string, title: string }} [host] the node of Main that it moves to, if Main lacks its own
 * @property {Executor} executor
 * @property {string[]} [lacking] the nodes that the Executor needs and may not edit; absent until the server has said
 */

/** @param {Target} target @param {string} kind bug or todo @param {Item} item */
export async function askToAssign(target, kind, item) {
  const title = t("Assign “{title}”", { title: item.title ?? "" });
  const executors = [...visibleSessions(), ...remoteSessions()].filter((session) => session.role === "executor");
  if (!executors.length) {
    const advice = t("There is no Executor yet. Start an agent in this project, and it appears here.");
    return ask({ title, body: () => note(advice) });
  }
  const liveFirst = executors.toSorted((a, b) => Number(b.live) - Number(a.live));
  /** @type {Offer} */
  const offer = { target, host: await publishedAncestor(target), executor: liveFirst[0] };
  void chooseExecutor(offer, offer.executor);
  ask({
    title,
    confirm: t("Assign"),
    ready: () => !!offer.lacking,
    body: () => assignmentForm(offer, liveFirst),
    submit: (form) => assign(offer, kind, item, form),
  });
}

/**
 * Work is assigned in Main. For a node that only a Session's map has, this finds the nearest above it that Main has.
 * @param {Target} target
 */
async function publishedAncestor({ view, nodeId }) {
  if (view === "main") return undefined;
  const main = await readTree("main");
  if (main.byId.has(nodeId)) return undefined;
  return pathTo(treeOf(view).data?.byId.get(nodeId)).findLast((node) => main.byId.has(node.id));
}

/** @param {Executor} executor */
const nameOf = (executor) => nameOfSession(executor.id, executor.label);

/** @param {Offer} offer */
const nodeInMain = ({ target, host }) => host?.id ?? target.nodeId;

/** @param {Offer} offer @param {Executor} executor */
async function chooseExecutor(offer, executor) {
  offer.executor = executor;
  offer.lacking = undefined;
  const nodeId = nodeInMain(offer);
  const needsGrant = nodeId !== noNodeId && !("address" in executor); // a grant is given in the Session's own clone
  const answer = needsGrant ? await post("/api/access-plan", { sessionId: executor.id, nodeId }).catch(complain) : {};
  if (offer.executor === executor) offer.lacking = answer?.nodes ?? [];
  redraw();
}

/** @param {Offer} offer @param {Executor[]} executors */
const assignmentForm = (offer, executors) => [
  offer.host && note(t("Its node is not published yet, so it moves up to “{title}”.", { title: offer.host.title })),
  h("div.picker", executors.map((executor) => executorChoice(offer, executor))),
  !!offer.lacking?.length && grantChoice(offer.lacking),
  choice(t("Review its plan first, and have a Tester check the result"), { name: "reviewed" }),
  labelled(t("Anything to add"), h("textarea", { name: "brief", rows: 2 })),
];

/** @param {Offer} offer @param {Executor} executor */
function executorChoice(offer, executor) {
  const label = [nameOf(executor), !executor.live && aside(t("Ended"))];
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

/**
 * Moves an item within its map, which passes it on to Main at once. A second try finds it moved.
 * @param {Target} from @param {string} hostId @param {string} list @param {Item} item
 */
async function moveItem({ view, nodeId }, hostId, list, item) {
  /** @type {NodeDetails} */
  const own = await get(url("/api/node", { view, id: nodeId }));
  /** @type {NodeDetails} */
  const host = await get(url("/api/node", { view, id: hostId }));
  const moved = listOf(own.node, list).find((value) => asItem(value).id === item.id);
  if (!moved) return;
  const operations = [
    { type: "update", id: nodeId, fields: { [list]: listOf(own.node, list).filter((value) => value !== moved) } },
    { type: "update", id: hostId, fields: { [list]: [...listOf(host.node, list), moved] } },
  ];
  await commit(view, own.version, operations);
}

/** @param {Offer} offer @param {string} kind @param {Item} item @param {FormData} form */
async function assign(offer, kind, item, form) {
  const { target, host, executor, lacking } = offer;
  if (host) await moveItem(target, host.id, `${kind}s`, item);
  if (form.has("grant")) await post("/api/access", { sessionId: executor.id, addNodes: lacking });
  const assignment = await postOnce("/api/session-message", {
    sessionId: "address" in executor ? executor.address : executor.id,
    nodeId: nodeInMain(offer),
    [`${kind}Id`]: String(item.id),
    mode: form.has("reviewed") ? "reviewed" : "session",
    brief: form.get("brief") || undefined,
  });
  notify(t("Assigned to {label}.", { label: nameOf(executor) }), { hint: assignment.notice });
}
