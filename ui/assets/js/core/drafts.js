// Unsaved edits. They live in localStorage, so they outlast a reload, a closed tab and a restart of the
// server. The tab that typed one keeps renewing a lease that makes agents wait.
import { post, url } from "./api.js";
import { redraw } from "./dom.js";

/**
 * `base` is the saved text that the edit started from; `id` names the item that it will create.
 * @typedef {Target & { slot: string, label: string, text: string, base: string, id?: string, tab?: string }} Draft
 */

const prefix = "comet.draft.";
const tab = sessionStorage.getItem("comet.tab") ?? crypto.randomUUID();
sessionStorage.setItem("comet.tab", tab);

/** @type {Map<string, Draft>} */
let drafts = new Map();
/** The views that this tab has a lease on. @type {Set<string>} */
let held = new Set();
/** @type {Worker | undefined} */
let pulse;
let renewal = Promise.resolve();

/** @param {Target} target @param {string} slot */
const keyOf = (target, slot) => prefix + JSON.stringify([target.view, target.nodeId, slot]);

export const allDrafts = () => [...drafts.values()];

/** @param {Target} target @param {string} slot */
export const findDraft = (target, slot) => drafts.get(keyOf(target, slot));

/** @param {Draft} draft */
export function keepDraft(draft) {
  const key = keyOf(draft, draft.slot), own = { ...draft, tab };
  drafts.set(key, own);
  settleLeases();
  localStorage.setItem(key, JSON.stringify(own));
}

/** @param {Target} target @param {string} slot */
export function dropDraft(target, slot) {
  drafts.delete(keyOf(target, slot));
  localStorage.removeItem(keyOf(target, slot));
  settleLeases();
}

/** Reads the stored drafts, now and whenever another tab changes them. */
export function watchDrafts() {
  const read = () => {
    drafts = new Map(Object.keys(localStorage).filter((key) => key.startsWith(prefix)).map((key) => [key, JSON.parse(localStorage[key])]));
    settleLeases();
  };
  addEventListener("storage", read);
  read();
}

function settleLeases() {
  const wanted = new Set(allDrafts().filter((draft) => draft.tab === tab).map((draft) => draft.view));
  for (const view of held) if (!wanted.has(view)) announce(view, false);
  for (const view of wanted) if (!held.has(view)) announce(view, true);
  held = wanted;
  if (held.size && !pulse) {
    pulse = new Worker("/assets/js/pulse.js");
    pulse.onmessage = () => held.forEach((view) => announce(view, true));
  } else if (!held.size) {
    pulse?.terminate();
    pulse = undefined;
  }
  redraw();
}

/** Requests go in order, so that a late renewal cannot undo a release. @param {string} view @param {boolean} dirty */
function announce(view, dirty) {
  const body = { clientId: `${tab}-${digest(view)}`, dirty, version: "" };
  renewal = renewal.then(() => post(url("/api/presence", { view }), body, AbortSignal.timeout(8000))).catch(() => {}); // the next pulse tries again
}

/** A short name for a text. @param {string} text */
export function digest(text) {
  let hash = 0;
  for (let i = 0; i < text.length; i++) hash = (Math.imul(hash, 31) + text.charCodeAt(i)) >>> 0;
  return hash.toString(36);
}
