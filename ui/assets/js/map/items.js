// A node's lists in the inspector: bugs, TODOs, memories, ideas and lessons.
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { allTasks, isOver, sessionLabel } from "../core/project.js";
import { href } from "../core/route.js";
import { plain, word } from "../core/words.js";
import { ask } from "../parts/dialog.js";
import { badge, button, iconButton, section, termBadge, termSelect } from "../parts/widgets.js";
import { assign } from "./assign.js";
import { attachmentRow, takesFiles } from "./attachments.js";
import { asItem, editItem, editNode, itemKeys, listOf, strings } from "./edits.js";
import { editable, requireBase } from "./field.js";

/** @typedef {{ name: string, main: string, detail?: string, prefix: string, add?: string, kind?: string, statuses?: string[], fresh?: object }} List */

/** @returns {List[]} */
const lists = () => [
  { name: "bugs", main: "title", detail: "desc", prefix: "B", add: t("Report a bug…"), kind: "bug", statuses: ["open", "fixed", "resolved", "unfixable"], fresh: { status: "open", sessions: [] } },
  { name: "todos", main: "title", detail: "desc", prefix: "TD", add: t("Add a TODO…"), kind: "todo", statuses: ["pending", "processing", "done"], fresh: { status: "pending", sessions: [] } },
  { name: "memories", main: "text", prefix: "M", add: t("Add a memory…"), fresh: { state: "success" } },
  { name: "ideas", main: "text", prefix: "I", add: t("Add an idea…"), fresh: { state: "dirty" } },
  { name: "dormant", main: "title", detail: "exp", prefix: "L" },
];

/** @param {Item} item */
const isClosed = (item) => ["done", "resolved", "unfixable", "wontfix", "dormant"].includes(item.status ?? "");

/** @param {Item} item */
export const assignees = (item) => [...new Set([...strings(item.sessions), ...strings(item.target_session)].map(sessionLabel))].map((label) => badge(label, "accent"));

/** @param {Target} target @param {MapNode} node */
export const itemSections = (target, node) => lists().map((list) => {
  const values = listOf(node, list.name), keys = itemKeys(values);
  return (values.length > 0 || list.add) && section(word(list.name), values.length,
    values.map((value, i) => itemView(target, list, keys[i], asItem(value))),
    list.add && editable(target, {
      slot: `new:${list.name}`, label: list.add, value: "", adds: true,
      // The draft names the item, so saving again after a lost answer adds no second one.
      save: (draft) => editNode(target, (current) => {
        const id = list.prefix + draft.id;
        return { [list.name]: [...listOf(current, list.name).filter((value) => asItem(value).id !== id), { id, [list.main]: draft.text.trim(), ...list.fresh }] };
      }),
    }));
});

/** @param {Target} target @param {List} list @param {string} key @param {Item} item */
function itemView(target, list, key, item) {
  const edit = (/** @type {(item: Item) => Item | null} */ change) => editItem(target, list.name, key, change);
  /** @param {string} slot @param {string} name @param {string} label */
  const field = (slot, name, label) => editable(target, {
    slot: `${slot}:${list.name}:${key}`, label, value: plain(item[name]),
    save: (draft) => edit((current) => {
      requireBase(plain(current[name]), draft);
      return { ...current, [name]: draft.text.trim() };
    }),
  });
  /** @type {import("./attachments.js").Holder} */
  const holder = { ...target, slot: `${list.name}:${key}`, files: item.files, edit: (change) => edit((current) => ({ ...current, files: change(current.files) })) };
  const main = [list.main, "title", "text"].find((name) => item[name]) ?? list.main;
  const feedback = [item.reviewFeedback ?? []].flat().at(-1);
  const remove = () => ask({ title: t("Remove this entry?"), confirm: t("Remove"), danger: true, body: () => h("p.text", plain(item)), submit: () => edit(() => null) });
  return h("div.item", { key: `${target.nodeId} ${key}`, "data-closed": isClosed(item), ...takesFiles(holder) },
    h("div.row", h("div.grow", field("item", main, word(list.kind ?? list.name))), iconButton("trash", t("Remove"), remove)),
    list.detail && field("detail", list.detail, t("Details")),
    feedback?.reason && !isClosed(item) && h("div.callout", { "data-tone": "warn" }, h("span.text", t("Rejected: {reason}", { reason: feedback.reason }))),
    attachmentRow(holder),
    list.statuses && h("div.item-meta", termSelect(t("Status"), item.status ?? list.statuses[0], list.statuses, (status) => edit((current) => ({ ...current, status }))),
      assignees(item), !isClosed(item) && item.id !== undefined && assignment(target, list.kind ?? "", item)));
}

/** An item has one task at a time, so while it has one its stage takes the button's place. @param {Target} target @param {string} kind @param {Item} item */
function assignment({ nodeId }, kind, item) {
  const task = allTasks().data?.find(({ itemId }) => itemId === String(item.id));
  return task && !isOver(task) && task.stage !== "acceptance-rejected"
    ? h("a", { href: href("team") }, termBadge(task.stage))
    : button(assignees(item).length ? t("Reassign") : t("Assign"), () => assign(nodeId, kind, item));
}
