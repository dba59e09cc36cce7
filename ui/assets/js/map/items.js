// A node's lists in the inspector: bugs, TODOs, memories, ideas and lessons.
import { h } from "../core/dom.js";
import { asText } from "../core/format.js";
import { t } from "../core/i18n.js";
import { allAssignments, isOver, sessionLabel } from "../core/project.js";
import { href } from "../core/route.js";
import { word } from "../core/terms.js";
import { button, iconButton, termSelect } from "../parts/controls.js";
import { ask } from "../parts/dialog.js";
import { callout, section } from "../parts/layout.js";
import { badge, termBadge } from "../parts/text.js";
import { addLine } from "./addline.js";
import { askToAssign } from "./assign.js";
import { attachmentRow, takesFiles } from "./attachments.js";
import { editItem, editNode } from "./edits.js";
import { editable, requireBase } from "./field.js";
import { asItem, itemKeys, listOf, stringsOf } from "./values.js";

/** @import { Draft } from "../core/drafts.js" */
/** @import { FileOwner } from "./uploads.js" */

/**
 * @typedef {object} List
 * @property {string} name the node's field
 * @property {string} textField the field with an item's words
 * @property {string} [detailField]
 * @property {{ prompt: string, idPrefix: string, fields: object }} [newItem] if a person can add one
 * @property {{ kind: string, statuses: string[] }} [work] if its items can be assigned
 */

/**
 * An item, and where to find it again.
 * @typedef {{ target: Target, list: List, key: string, item: Item }} ListedItem
 */

/** @returns {List[]} */
const lists = () => [
  {
    name: "bugs",
    textField: "title",
    detailField: "desc",
    newItem: { prompt: t("Report a bug…"), idPrefix: "B", fields: { status: "open", sessions: [] } },
    work: { kind: "bug", statuses: ["open", "fixed", "resolved", "unfixable"] },
  },
  {
    name: "todos",
    textField: "title",
    detailField: "desc",
    newItem: { prompt: t("Add a TODO…"), idPrefix: "TD", fields: { status: "pending", sessions: [] } },
    work: { kind: "todo", statuses: ["pending", "processing", "done"] },
  },
  {
    name: "memories",
    textField: "text",
    newItem: { prompt: t("Add a memory…"), idPrefix: "M", fields: { state: "success" } },
  },
  {
    name: "ideas",
    textField: "text",
    newItem: { prompt: t("Add an idea…"), idPrefix: "I", fields: { state: "dirty" } },
  },
  { name: "dormant", textField: "title", detailField: "exp" },
];

/** @param {Item} item */
const isClosed = (item) => ["done", "resolved", "unfixable", "wontfix", "dormant"].includes(item.status ?? "");

/** @param {Item} item */
export function assigneeBadges(item) {
  const sessionIds = [...stringsOf(item.sessions), ...stringsOf(item.target_session)];
  const labels = new Set(sessionIds.map(sessionLabel));
  return [...labels].map((label) => badge(label, "accent"));
}

/** @param {Target} target @param {MapNode} node */
export const itemSections = (target, node) => lists().map((list) => listSection(target, list, listOf(node, list.name)));

/** @param {Target} target @param {List} list @param {unknown[]} values */
function listSection(target, list, values) {
  if (!values.length && !list.newItem) return null;
  const keys = itemKeys(values);
  const items = values.map((value, i) => itemView({ target, list, key: keys[i], item: asItem(value) }));
  return section(word(list.name), values.length, items, newItemField(target, list));
}

/** @param {Target} target @param {List} list */
function newItemField(target, { name, textField, newItem }) {
  if (!newItem) return null;
  /**
   * The draft names the item, so saving again after a lost answer adds no second one.
   * @param {Draft} draft
   */
  const save = (draft) => editNode(target, (node) => {
    const id = newItem.idPrefix + draft.id;
    const values = listOf(node, name);
    if (values.some((value) => asItem(value).id === id)) return { [name]: values };
    return { [name]: [...values, { id, [textField]: draft.text.trim(), ...newItem.fields }] };
  });
  return addLine({ target, slot: `new:${name}`, label: newItem.prompt, value: "", save });
}

/** @param {ListedItem} listed @param {(current: Item) => object} fieldsFor */
const updateItem = ({ target, list, key }, fieldsFor) =>
  editItem(target, list.name, key, (current) => ({ ...current, ...fieldsFor(current) }));

/** @param {ListedItem} listed */
function itemView(listed) {
  const { target, list, key, item } = listed;
  /** @type {FileOwner} */
  const owner = {
    ...target,
    slot: `${list.name}:${key}`,
    files: item.files,
    editFiles: (change) => updateItem(listed, (current) => ({ files: change(current.files) })),
  };
  return h("div.item", { key: `${target.nodeId} ${key}`, "data-closed": isClosed(item), ...takesFiles(owner) },
    textRow(listed),
    list.detailField && itemField(listed, "detail", list.detailField, t("Details")),
    rejectionNotice(item),
    attachmentRow(owner),
    workRow(listed),
  );
}

/** @param {ListedItem} listed */
function textRow(listed) {
  const { list, item } = listed;
  // An imported item may have its words in the other field.
  const textField = [list.textField, "title", "text"].find((name) => item[name]) ?? list.textField;
  return h("div.row",
    h("div.grow", itemField(listed, "item", textField, word(list.work?.kind ?? list.name))),
    iconButton("trash", t("Remove"), () => askToRemove(listed)),
  );
}

/** @param {ListedItem} listed @param {"item" | "detail"} part @param {string} name @param {string} label */
function itemField(listed, part, name, label) {
  const { target, list, key, item } = listed;
  /** @param {Draft} draft */
  const save = (draft) => updateItem(listed, (current) => {
    requireBase(asText(current[name]), draft);
    return { [name]: draft.text.trim() };
  });
  return editable({ target, slot: `${part}:${list.name}:${key}`, label, value: asText(item[name]), save });
}

/** @param {ListedItem} listed */
function askToRemove({ target, list, key, item }) {
  ask({
    title: t("Remove this entry?"),
    confirm: t("Remove"),
    danger: true,
    body: () => h("p.text", asText(item)),
    submit: () => editItem(target, list.name, key, () => null),
  });
}

/** @param {Item} item */
function rejectionNotice(item) {
  const latest = [item.reviewFeedback ?? []].flat().at(-1);
  if (!latest?.reason || isClosed(item)) return null;
  return callout("warn", h("span.text", t("Rejected: {reason}", { reason: latest.reason })));
}

/**
 * A bug's or TODO's status, and who has it.
 * @param {ListedItem} listed
 */
function workRow(listed) {
  const { target, list, item } = listed;
  if (!list.work) return null;
  const { kind, statuses } = list.work;
  const canBeAssigned = !isClosed(item) && item.id !== undefined;
  return h("div.item-meta",
    termSelect(t("Status"), item.status ?? statuses[0], statuses, (status) => updateItem(listed, () => ({ status }))),
    assigneeBadges(item),
    canBeAssigned && assignButton(target.nodeId, kind, item),
  );
}

/**
 * An item has one assignment at a time, so while it has one its stage takes the button's place.
 * @param {string} nodeId @param {string} kind @param {Item} item
 */
function assignButton(nodeId, kind, item) {
  const assignment = allAssignments().data?.find(({ itemId }) => itemId === String(item.id));
  const isUnderWay = assignment && !isOver(assignment) && assignment.stage !== "acceptance-rejected";
  if (isUnderWay) return h("a", { href: href("team") }, termBadge(assignment.stage));
  const label = assigneeBadges(item).length ? t("Reassign") : t("Assign");
  return button(label, () => askToAssign(nodeId, kind, item));
}
