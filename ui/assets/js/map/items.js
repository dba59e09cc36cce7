// A node's lists in the inspector: bugs, TODOs, memories, ideas and lessons.
import { h } from "../core/dom.js";
import { allDrafts, dropDraft } from "../core/drafts.js";
import { asText } from "../core/format.js";
import { t } from "../core/i18n.js";
import { allAssignments, isOver, nameOfSession, sessionLabel } from "../core/project.js";
import { href } from "../core/route.js";
import { word } from "../core/terms.js";
import { button, controls, iconButton, primaryButton, termSelect } from "../parts/controls.js";
import { ask } from "../parts/dialog.js";
import { alertCallout, callout, facts, section } from "../parts/layout.js";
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

export const bugStatuses = ["open", "fixed", "resolved", "unfixable"];

/** @returns {List[]} */
const lists = () => [
  {
    name: "bugs",
    textField: "title",
    detailField: "desc",
    newItem: { prompt: t("Report a bug…"), idPrefix: "B", fields: { status: "open", sessions: [] } },
    work: { kind: "bug", statuses: bugStatuses },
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
  const labels = new Set(sessionIds.map((id) => nameOfSession(id, sessionLabel(id))));
  return [...labels].map((label) => badge(label, "accent"));
}

/** @param {Target} target @param {MapNode} node */
export const itemSections = (target, node) => lists().map((list) => listSection(target, list, listOf(node, list.name)));

/** @param {Target} target @param {List} list @param {unknown[]} values */
function listSection(target, list, values) {
  if (!values.length && !list.newItem) return null;
  const keys = itemKeys(values);
  const items = values.map((value, i) => itemView({ target, list, key: keys[i], item: asItem(value) }));
  const orphans = orphanedDrafts(target, list, values).map((draft) => orphanNotice(target, list, draft));
  return section(word(list.name), values.length, items, orphans, newItemField(target, list));
}

/**
 * The edits of entries that are no longer there. One that has no ID is known by its words, so a rewrite ends it too.
 * @param {Target} target @param {List} list @param {unknown[]} values
 */
function orphanedDrafts({ view, nodeId }, list, values) {
  const keys = itemKeys(values);
  const texts = values.map((value) => asItem(value)[list.textField]);
  return allDrafts().filter((draft) => {
    const [part, listName, ...key] = draft.slot.split(":");
    const editsEntry = draft.view === view && draft.nodeId === nodeId && part !== "new" && listName === list.name;
    return editsEntry && !keys.includes(key.join(":")) && !texts.includes(draft.text.trim());
  });
}

/** @param {Target} target @param {List} list @param {Draft} draft */
function orphanNotice(target, list, draft) {
  const discard = () => dropDraft(draft, draft.slot);
  return alertCallout("warn",
    h("div.strong", t("This entry was removed or rewritten meanwhile.")),
    h("div.text", draft.text),
    controls(
      button(t("Discard"), discard),
      list.newItem && primaryButton(t("Add mine as a new entry"), () => addItem(target, list, draft).then(discard)),
    ),
  );
}

/** @param {Target} target @param {List} list */
function newItemField(target, list) {
  if (!list.newItem) return null;
  /** @param {Draft} draft */
  const save = (draft) => addItem(target, list, draft);
  return addLine({ target, slot: `new:${list.name}`, label: list.newItem.prompt, value: "", save });
}

/**
 * The draft names the item, so saving again after a lost answer adds no second one.
 * @param {Target} target @param {List} list @param {Draft} draft
 */
const addItem = (target, { name, textField, newItem }, draft) => editNode(target, (node) => {
  const id = `${newItem?.idPrefix}${draft.id}`;
  const values = listOf(node, name);
  if (values.some((value) => asItem(value).id === id)) return { [name]: values };
  return { [name]: [...values, { id, [textField]: draft.text.trim(), ...newItem?.fields, files: draft.files }] };
});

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
    list.work && findings(item),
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

/**
 * What an agent has recorded about a bug.
 * @param {Item} item
 */
export const findings = ({ trigger, cause, fix, evidence, guard }) => facts([
  [t("Trigger"), asText(trigger)],
  [t("Cause"), asText(cause)],
  [t("Fix"), asText(fix)],
  [t("Evidence"), asText(evidence)],
  [t("Prevention"), asText(guard)],
]);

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
    canBeAssigned && assignButton(target, kind, item),
  );
}

/**
 * An item has one assignment at a time, so while it has one its stage takes the button's place.
 * @param {Target} target @param {string} kind @param {Item} item
 */
export function assignButton(target, kind, item) {
  const assignment = allAssignments().data?.find(({ itemId }) => itemId === String(item.id));
  const isUnderWay = assignment && !isOver(assignment) && assignment.stage !== "acceptance-rejected";
  if (isUnderWay) return h("a", { href: href("team") }, termBadge(assignment.stage));
  const label = assigneeBadges(item).length ? t("Reassign") : t("Assign");
  return button(label, () => askToAssign(target, kind, item));
}
