// The panel that shows and edits one node.
import { url } from "../core/api.js";
import { focus, h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { pref, setPref } from "../core/prefs.js";
import { query } from "../core/query.js";
import { adjust, hrefWith } from "../core/route.js";
import { plain, word } from "../core/words.js";
import { evidenceView, settleProposals } from "../parts/decisions.js";
import { icon } from "../parts/icons.js";
import { button, iconButton, loaded, note, primary, section, termSelect } from "../parts/widgets.js";
import { attachmentRow, takesFiles } from "./attachments.js";
import { drillInto } from "./canvas.js";
import { asItem, editNode, listOf, strings } from "./edits.js";
import { editable, requireBase } from "./field.js";
import { itemSections } from "./items.js";
import { addChild, addFlow, cancelNode, deleteNode, moveNode, removeFlow, restoreNode } from "./structure.js";
import { chain } from "./tree.js";

/** @typedef {import("./tree.js").Tree} Tree */
/** @typedef {import("./tree.js").Branch} Branch */

/** @param {Target} target @returns {import("../core/query.js").Query<NodeDetail>} */
const detailOf = ({ view, nodeId }) => query(url("/api/node", { view, id: nodeId }));

/** @param {string} id @param {string} title */
const nodeLink = (id, title) => h("a", { href: hrefWith({ node: id }) }, title);

/** @param {Target} target @param {Tree} tree */
export function inspector(target, tree) {
  const branch = tree.byId.get(target.nodeId);
  return h("aside.inspector", { "aria-label": t("Inspector"), style: { "--width": `${pref("inspectorWidth")}px` } }, resizer(),
    h("div.panel-header", h("div.crumbs.grow", chain(branch?.parent).map((above) => nodeLink(above.id, above.title))),
      iconButton("close", t("Close"), () => { adjust({ node: "" }); focus(".canvas"); })),
    h("div.panel-body", { key: `${target.view} ${target.nodeId}` }, loaded(detailOf(target), (detail) => [
      head(target, detail, branch), branch && layer(target.view, tree, branch), itemSections(target, detail.node), flows(target, tree), borrowed(detail),
      note(t("To attach a file, paste or drop it onto an entry.")),
    ])));
}

function resizer() {
  const resize = (/** @type {number} */ width) => setPref("inspectorWidth", String(Math.round(Math.max(300, Math.min(800, width)))));
  return h("div.resizer", {
    role: "separator", tabindex: 0, "aria-orientation": "vertical", "aria-label": t("Inspector width"), "aria-valuemin": 300, "aria-valuemax": 800, "aria-valuenow": pref("inspectorWidth"),
    onpointerdown: (/** @type {any} */ event) => { event.preventDefault(); event.target.setPointerCapture(event.pointerId); },
    onpointermove: (/** @type {any} */ event) => event.target.hasPointerCapture(event.pointerId) && resize(innerWidth - event.clientX),
    onkeydown: (/** @type {KeyboardEvent} */ event) => resize(Number(pref("inspectorWidth")) + ({ ArrowLeft: 24, ArrowRight: -24 }[event.key] ?? 0)),
  });
}

/** @param {Target} target @param {NodeDetail} detail @param {Branch | undefined} branch */
function head(target, { node, version }, branch) {
  const { view } = target;
  /** @param {string} name @param {string} placeholder */
  const text = (name, placeholder) => editable(target, {
    slot: name, label: word(name), placeholder, value: plain(node[name]),
    save: (draft) => editNode(target, (current) => {
      requireBase(plain(current[name]), draft);
      return { [name]: draft.text.trim() };
    }),
  });
  const owns = editable(target, {
    slot: "owns", label: t("Owns"), placeholder: t("Files and folders, one a line"), lines: true, value: strings(node.owns).join("\n"),
    save: (draft) => editNode(target, (current) => {
      requireBase(strings(current.owns).join("\n"), draft);
      return { owns: draft.text.split("\n").map((line) => line.trim()).filter(Boolean) };
    }),
  });
  /** @type {import("./attachments.js").Holder} */
  const holder = { ...target, slot: "", files: node.files, edit: (change) => editNode(target, (current) => ({ files: change(current.files) })) };
  return [
    h("div.node-head", takesFiles(holder), text("title", t("Title")), text("purpose", t("What is it for?")), attachmentRow(holder)),
    node.proposal === "proposed" && h("div.callout", { "data-tone": "accent" }, h("div.strong", t("An agent proposes this node")), evidenceView(evidenceOf(node)),
      h("div.controls", button(t("Reject"), () => settleProposals(view, version, [node.id], "cancelled")), primary(t("Accept"), () => settleProposals(view, version, [node.id], "accepted")))),
    node.proposal === "cancelled" && h("div.callout", { "data-tone": "warn" }, h("div.strong", t("This node is cancelled")),
      h("div.controls", button(t("Delete"), () => deleteNode(view, node)), primary(t("Restore"), () => restoreNode(target)))),
    h("div.toolbar",
      termSelect(t("State"), node.state ?? "dirty", ["dirty", "untested", "success", "failed"], (state) => editNode(target, () => ({ state }))),
      termSelect(t("Kind"), node.kind ?? "work", ["module", "work"], (kind) => editNode(target, () => ({ kind })))),
    branch && h("div.toolbar", button([icon("plus"), t("Add child")], () => addChild(view, branch)),
      branch.parent && [branch.children.length > 0 && button(t("Drill in"), () => drillInto(branch)), button(t("Move"), () => moveNode(view, branch)), button(t("Cancel node"), () => cancelNode(view, branch))]),
    section(t("Owns"), null, owns),
    node.memoryDocument && section(t("Notes"), null, text("memoryDocument", t("Notes"))),
  ];
}

/** @param {MapNode} node @returns {Evidence | undefined} */
function evidenceOf(node) {
  const evidence = listOf(node, "memories").map(asItem).find((memory) => memory.proposalEvidence)?.proposalEvidence;
  return evidence && { basis: plain(evidence.basis), reason: plain(evidence.reason), files: strings(evidence.files) };
}

/** The proposals right below a node, to settle together. @param {string} view @param {Tree} tree @param {Branch} branch */
function layer(view, tree, branch) {
  const proposed = branch.children.filter((child) => child.proposal === "proposed").slice(0, 30), ids = proposed.map((child) => child.id);
  return ids.length > 0 && h("div.callout", { "data-tone": "accent" }, h("div.strong", t("Proposed below this node")),
    proposed.map((child) => h("div.stack", nodeLink(child.id, child.title), loaded(detailOf({ view, nodeId: child.id }), ({ node }) => evidenceView(evidenceOf(node))))),
    h("div.controls", button(t("Reject all"), () => settleProposals(view, tree.version, ids, "cancelled")), primary(t("Accept all"), () => settleProposals(view, tree.version, ids, "accepted"))));
}

/** @param {Target} target @param {Tree} tree */
function flows(target, tree) {
  const own = tree.flows.filter((flow) => flow.from === target.nodeId || flow.to === target.nodeId);
  return section(t("Flows"), own.length, own.map((flow) => {
    const outgoing = flow.from === target.nodeId, other = outgoing ? flow.to : flow.from;
    return h("div.row", h("span.muted", outgoing ? "→" : "←"), nodeLink(other, tree.byId.get(other)?.title ?? t("Cancelled")), h("span.muted.grow.clip", plain(flow.label)),
      iconButton("trash", t("Remove"), () => removeFlow(target.view, flow)));
  }), h("button.quiet", { onclick: () => addFlow(target) }, t("Add a flow…")));
}

/** What other nodes hold that bears on this one. @param {NodeDetail} detail */
function borrowed({ inherited, also }) {
  const above = (inherited ?? []).flatMap(({ id, title, memories }) => (memories ?? []).map((item) => ({ id, title, item })));
  /** @param {string} heading @param {{ id: string, title: string, item: Item }[]} rows */
  const group = (heading, rows) => rows.length > 0 && section(heading, rows.length, rows.map(({ id, title, item }) => h("p.text.borrowed", plain(item), " · ", nodeLink(id, title))));
  return [group(t("Also concerns this node"), also ?? []), group(t("Inherited memories"), above)];
}
