// While this tab has a draft in a map, it keeps renewing a lease that makes the map's agents wait.
import { post, url } from "./api.js";
import { shortHash } from "./hash.js";

/** Names this tab, across reloads. */
export const tabId = sessionStorage.getItem("comet.tab") ?? crypto.randomUUID();
sessionStorage.setItem("comet.tab", tabId);

const leaseMs = 8000;

/** @type {Set<string>} */
let heldViews = new Set();
/** @type {Worker | undefined} */
let pulse;
let lastRequest = Promise.resolve();

/**
 * Holds a lease on exactly these views.
 * @param {Set<string>} views
 */
export function holdLeases(views) {
  for (const view of heldViews) {
    if (!views.has(view)) announce(view, false);
  }
  for (const view of views) {
    if (!heldViews.has(view)) announce(view, true);
  }
  heldViews = views;
  if (views.size) startRenewing();
  else stopRenewing();
}

function startRenewing() {
  if (pulse) return;
  pulse = new Worker("/assets/js/pulse.js");
  pulse.onmessage = () => heldViews.forEach((view) => announce(view, true));
}

function stopRenewing() {
  pulse?.terminate();
  pulse = undefined;
}

/**
 * Requests go in order, so that a late renewal cannot undo a release.
 * @param {string} view @param {boolean} dirty
 */
function announce(view, dirty) {
  const body = { clientId: `${tabId}-${shortHash(view)}`, dirty, version: "" };
  const send = () => post(url("/api/presence", { view }), body, AbortSignal.timeout(leaseMs));
  lastRequest = lastRequest.then(send).catch(() => {}); // the next pulse tries again
}
