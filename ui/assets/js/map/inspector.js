// The panel that shows and edits one node.
import { proposalEvidence, settleAllButtons, settleOneButtons } from "../cards/proposal.js";
import { url } from "../core/api.js";
import { focus, h } from "../core/dom.js";
import { asText } from "../core/format.js";
import { t } from "../core/i18n.js";
import { query } from "../core/query.js";
import { adjust, hrefWith } from "../core/route.js";
import { word } from "../core/terms.js";
import { button, controls, iconButton, primaryButton, termSelect } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { callout, loaded, section } from "../parts/layout.js";
import { note } from "../parts/text.js";
import { attachmentRow, takesFiles } from "./attachments.js";
import { editNode } from "./edits.js";
import { editable, requireBase } from "./field.js";
import { historySections } from "./history.js";
import { itemSections } from "./items.js";
import { looseBugs } from "./loose.js";
import { drillInto } from "./navigation.js";
import { inspectorWidth, resizer } from "./resizer.js";
import {
  askToAddChild, askToAddFlow, askToCancel, askToDelete, askToMove, nodeKinds, removeFlow, restoreNode,
} from "./structure.js";
import { flowTouches, noNodeId, otherEnd, pathTo } from "./tree.js";
import { asItem, listOf, splitList, stringsOf } from "./values.js";

/** @import { Draft } from "../core/drafts.js" */
/** @import { Query } from "../core/query.js" */
/** @import { Tree, TreeNode } from "./tree.js" */
/** @import { FileOwner } from "./uploads.js" */

const nodeStates = ["dirty", "untested", "success", "failed"];
const maxSettledTogether = 30;

/** @param {Target} target @returns {Query<NodeDetails>} */
const detailsOf = ({ view, nodeId }) => query(url("/api/node", { view, id: nodeId }));

/** @param {string} id @param {string} title */
const nodeLink = (id, title) => h("a", { href: hrefWith({ node: id }) }, title);

/** @param {Target} target @param {Tree} tree */
export function inspector(target, tree) {
  /** @param {NodeDetails} details */
  const nodeBody = (details) => inspectorBody(target, tree, details);
  const body = target.nodeId === noNodeId ? looseBugs(target) : loaded(detailsOf(target), nodeBody);
  return h("aside.inspector", { "aria-label": t("Inspector"), style: { "--width": `${inspectorWidth()}px` } },
    resizer(),
    inspectorHeader(tree.byId.get(target.nodeId)),
    h("div.panel-body", { key: `${target.view} ${target.nodeId}` }, body),
  );
}

/** @param {TreeNode | undefined} treeNode */
function inspectorHeader(treeNode) {
  const ancestors = pathTo(treeNode?.parent).map((above) => nodeLink(above.id, above.title));
  return h("div.panel-header", h("div.crumbs.grow", ancestors), iconButton("close", t("Close"), closeInspector));
}

function closeInspector() {
  adjust({ node: "" });
  focus(".canvas");
}

/** @param {Target} target @param {Tree} tree @param {NodeDetails} details */
function inspectorBody(target, tree, details) {
  const { node } = details;
  const treeNode = tree.byId.get(target.nodeId); // a cancelled node has none
  return [
    nodeHead(target, node),
    node.proposal === "proposed" && proposedNotice(target.view, details),
    node.proposal === "cancelled" && cancelledNotice(target, node),
    stateToolbar(target, node),
    treeNode && structureToolbar(target.view, treeNode),
    section(t("Owns"), null, ownsField(target, node)),
    node.memoryDocument && section(t("Notes"), null, textField(target, node, "memoryDocument", t("Notes"))),
    treeNode && proposedChildren(target.view, tree.version, treeNode),
    itemSections(target, node),
    flowsSection(target, tree),
    otherNodesItems(details),
    !!ownsText(node) && historySections(target),
    note(t("To attach a file, paste or drop it onto an entry.")),
  ];
}

/** @param {Target} target @param {MapNode} node */
function nodeHead(target, node) {
  /** @type {FileOwner} */
  const owner = {
    ...target,
    slot: "",
    files: node.files,
    editFiles: (change) => editNode(target, (current) => ({ files: change(current.files) })),
  };
  return h("div.node-head", takesFiles(owner),
    textField(target, node, "title", t("Title")),
    textField(target, node, "purpose", t("What is it for?")),
    attachmentRow(owner),
  );
}

/** @param {Target} target @param {MapNode} node @param {string} name @param {string} placeholder */
function textField(target, node, name, placeholder) {
  /** @param {Draft} draft */
  const save = (draft) => editNode(target, (current) => {
    requireBase(asText(current[name]), draft);
    return { [name]: draft.text.trim() };
  });
  return editable({ target, slot: name, label: word(name), placeholder, value: asText(node[name]), save });
}

/** @param {MapNode} node */
const ownsText = (node) => stringsOf(node.owns).join("\n");

/** @param {Target} target @param {MapNode} node */
function ownsField(target, node) {
  return editable({
    target,
    slot: "owns",
    label: t("Owns"),
    placeholder: t("Files and folders, one a line"),
    multiline: true,
    value: ownsText(node),
    save: (draft) => editNode(target, (current) => {
      requireBase(ownsText(current), draft);
      return { owns: splitList(draft.text, "\n") };
    }),
  });
}

/** @param {Target} target @param {MapNode} node */
function stateToolbar(target, node) {
  return h("div.toolbar",
    termSelect(t("State"), node.state ?? "dirty", nodeStates, (state) => editNode(target, () => ({ state }))),
    termSelect(t("Kind"), node.kind ?? "work", nodeKinds, (kind) => editNode(target, () => ({ kind }))),
  );
}

/** @param {string} view @param {TreeNode} node */
function structureToolbar(view, node) {
  const addChild = button([icon("plus"), t("Add child")], () => askToAddChild(view, node));
  if (!node.parent) return h("div.toolbar", addChild);
  return h("div.toolbar",
    addChild,
    node.children.length > 0 && button(t("Drill in"), () => drillInto(node)),
    button(t("Move"), () => askToMove(view, node)),
    button(t("Cancel node"), () => askToCancel(view, node)),
  );
}

/** @param {Target} target @param {MapNode} node */
function cancelledNotice(target, node) {
  return callout("warn",
    h("div.strong", t("This node is cancelled")),
    controls(
      button(t("Delete"), () => askToDelete(target.view, node)),
      primaryButton(t("Restore"), () => restoreNode(target)),
    ),
  );
}

/** @param {string} view @param {NodeDetails} details */
function proposedNotice(view, details) {
  return callout("accent",
    h("div.strong", t("An agent proposes this node")),
    whyProposed(details),
    controls(settleOneButtons(view, details.version, details.node.id)),
  );
}

/**
 * The agent keeps its evidence in one of the node's memories.
 * @param {NodeDetails} details
 */
function whyProposed({ node }) {
  const memory = listOf(node, "memories").map(asItem).find((item) => item.proposalEvidence);
  if (!memory) return null;
  const { basis, reason, files } = memory.proposalEvidence;
  return proposalEvidence({ basis: asText(basis), reason: asText(reason), files: stringsOf(files) });
}

/**
 * The proposals right below a node, to settle together.
 * @param {string} view @param {string} version @param {TreeNode} parent
 */
function proposedChildren(view, version, parent) {
  const proposed = parent.children.filter((child) => child.proposal === "proposed").slice(0, maxSettledTogether);
  if (!proposed.length) return null;
  /** @param {TreeNode} child */
  const childRow = ({ id, title }) =>
    h("div.stack", nodeLink(id, title), loaded(detailsOf({ view, nodeId: id }), whyProposed));
  return callout("accent",
    h("div.strong", t("Proposed below this node")),
    proposed.map(childRow),
    controls(settleAllButtons(view, version, proposed.map((child) => child.id))),
  );
}

/** @param {Target} target @param {Tree} tree */
function flowsSection(target, tree) {
  const flows = tree.flows.filter((flow) => flowTouches(flow, target.nodeId));
  return section(t("Flows"), flows.length,
    flows.map((flow) => flowRow(target, tree, flow)),
    h("button.quiet", { onclick: () => askToAddFlow(target) }, t("Add a flow…")),
  );
}

/** @param {Target} target @param {Tree} tree @param {Flow} flow */
function flowRow({ view, nodeId }, tree, flow) {
  const otherId = otherEnd(flow, nodeId);
  return h("div.row",
    h("span.muted", flow.from === nodeId ? "→" : "←"),
    nodeLink(otherId, tree.byId.get(otherId)?.title ?? t("Cancelled")),
    h("span.muted.grow.clip", asText(flow.label)),
    iconButton("trash", t("Remove"), () => removeFlow(view, flow)),
  );
}

/**
 * What other nodes hold that bears on this one.
 * @param {NodeDetails} details
 */
function otherNodesItems({ inherited, also }) {
  const alsoRows = (also ?? []).map((holder) => borrowedRow(holder.item, holder));
  const inheritedRows = (inherited ?? []).flatMap((ancestor) =>
    (ancestor.memories ?? []).map((memory) => borrowedRow(memory, ancestor)));
  return [
    alsoRows.length > 0 && section(t("Also concerns this node"), alsoRows.length, alsoRows),
    inheritedRows.length > 0 && section(t("Inherited memories"), inheritedRows.length, inheritedRows),
  ];
}

/** @param {Item} item @param {{ id: string, title: string }} node the one that holds it */
const borrowedRow = (item, node) => h("p.text.borrowed", asText(item), " · ", nodeLink(node.id, node.title));
