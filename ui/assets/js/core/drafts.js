// Unsaved edits. They live in localStorage, so they outlast a reload, a closed tab and a restart of the server.
import { redraw } from "./dom.js";
import { holdLeases, tabId } from "./leases.js";

/**
 * @typedef {object} Draft
 * @property {string} view
 * @property {string} nodeId
 * @property {string} slot which of the node's fields it edits
 * @property {string} label
 * @property {string} text
 * @property {string} base the saved text that the edit started from
 * @property {string} [id] names the item that it will create
 * @property {unknown[]} [files] that item's attachments
 * @property {string} [tab] the tab that typed it
 */

const prefix = "comet.draft.";

/** @type {Map<string, Draft>} */
let drafts = new Map();

/** @param {Target} target @param {string} slot */
const keyOf = (target, slot) => prefix + JSON.stringify([target.view, target.nodeId, slot]);

export const allDrafts = () => [...drafts.values()];

/** @param {Target} target @param {string} slot */
export const findDraft = (target, slot) => drafts.get(keyOf(target, slot));

/** @param {Draft} draft */
export function keepDraft(draft) {
  const key = keyOf(draft, draft.slot);
  const own = { ...draft, tab: tabId };
  drafts.set(key, own);
  draftsChanged();
  localStorage.setItem(key, JSON.stringify(own));
}

/** @param {Target} target @param {string} slot */
export function dropDraft(target, slot) {
  const key = keyOf(target, slot);
  drafts.delete(key);
  localStorage.removeItem(key);
  draftsChanged();
}

/** Reads the stored drafts, now and whenever another tab changes them. */
export function watchDrafts() {
  addEventListener("storage", readDrafts);
  readDrafts();
}

function readDrafts() {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefix));
  drafts = new Map(keys.map((key) => [key, JSON.parse(localStorage[key])]));
  draftsChanged();
}

function draftsChanged() {
  const own = allDrafts().filter((draft) => draft.tab === tabId && draft.text.trim() !== draft.base.trim());
  holdLeases(new Set(own.map((draft) => draft.view)));
  redraw();
}
