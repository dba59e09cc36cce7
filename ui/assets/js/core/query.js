// Keeps the server's answers. A view asks for what it needs while it draws; whatever is on screen is fetched again
// on refresh.
import { asRefusal, get } from "./api.js";
import { redraw } from "./dom.js";

/** @import { Refusal } from "./api.js" */

/** @template T @typedef {{ data?: T, error?: Refusal }} Query */
/** @typedef {(previous: any) => Promise<any>} Read */
/** @typedef {{ costMs: number, watched?: boolean, timer?: number }} Watch */
/** @typedef {Query<any> & Watch & { read: Read, epoch: number, loading?: Promise<void> }} Entry */

const maxCached = 60;
const minPauseMs = 1500;
const maxPauseMs = 10_000;
/** Within those limits, a watched answer keeps the server busy for a tenth of the time. */
const pausePerCost = 9;
/** After these failures the page keeps showing the last answer. */
const passingFailures = ["OFFLINE", "UNAUTHORIZED"];
/** @type {Map<string, Entry>} */
const cache = new Map();
/** @type {Set<Entry>} */
const shown = new Set();
/** Counts the refreshes. An entry of an earlier epoch is out of date. */
let epoch = 1;

/** Call before each draw. */
export function beginDraw() {
  for (const [path, entry] of cache) {
    if (cache.size > maxCached && !shown.has(entry)) cache.delete(path);
  }
  for (const entry of shown) entry.watched = false;
  shown.clear();
}

/**
 * Returns the last answer at once, and redraws when there is a newer one.
 * @param {string} path @param {Read} read @returns {Query<any>}
 */
export function query(path, read = () => get(path)) {
  const entry = cache.get(path) ?? { read, epoch: 0, costMs: 0 };
  cache.set(path, entry);
  shown.add(entry);
  void load(entry);
  return entry;
}

/**
 * A query for what depends on files. An edit of a file is no commit, and so no event: while the answer is on screen,
 * it is fetched again and again.
 * @param {string} path @param {Read} [read] @returns {Query<any>}
 */
export function watched(path, read) {
  const entry = /** @type {Entry} */ (query(path, read));
  const pauseMs = Math.min(Math.max(minPauseMs, pausePerCost * entry.costMs), maxPauseMs);
  entry.watched = true;
  if (!entry.loading) entry.timer ??= setTimeout(() => lookAgain(entry), pauseMs);
  return entry;
}

/** @param {Entry} entry */
function lookAgain(entry) {
  entry.timer = undefined;
  if (!entry.watched || document.hidden) return;
  entry.epoch = 0;
  void load(entry);
}

/** @param {Entry} entry */
function load(entry) {
  if (entry.epoch < epoch && !entry.loading) {
    const began = performance.now();
    entry.loading = fetchInto(entry).finally(() => {
      entry.loading = undefined;
      entry.costMs = performance.now() - began;
      redraw();
    });
  }
  return entry.loading;
}

/** @param {Entry} entry */
async function fetchInto(entry) {
  entry.epoch = epoch;
  try {
    entry.data = await entry.read(entry.data);
    entry.error = undefined;
  } catch (error) {
    entry.error = asRefusal(error);
    if (!passingFailures.includes(entry.error.code)) entry.data = undefined;
  }
}

/** Fetches what is on screen again, and resolves once it has all arrived. */
export async function refresh() {
  epoch++;
  await Promise.all([...shown].map(async (entry) => {
    await entry.loading;
    await load(entry);
  }));
}

/** @param {string} path */
export function refreshOnly(path) {
  const entry = cache.get(path);
  if (entry) entry.epoch = 0;
  redraw();
}
