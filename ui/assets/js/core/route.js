// The address: "#/page?name=value", and "?session=ID" for a pinned tab.
import { url } from "./api.js";
import { redraw } from "./dom.js";

/** @import { Params } from "./api.js" */

/** The ID of the Session that this tab is pinned to. */
export const pinnedId = new URLSearchParams(location.search).get("session");

export function route() {
  const [, page, search] = /^#?\/?([^?]*)\??(.*)$/.exec(location.hash) ?? [];
  /** @type {Record<string, string | undefined>} */
  const params = Object.fromEntries(new URLSearchParams(search));
  return { page: page || "needs", params };
}

/** @param {string} page @param {Params} [params] */
export const href = (page, params) => url(`#/${page}`, params);

/**
 * The current address with some parameters changed.
 * @param {Params} params
 */
export const hrefWith = (params) => href(route().page, { ...route().params, ...params });

/**
 * Changes parameters without adding to the history.
 * @param {Params} params
 */
export function adjust(params) {
  history.replaceState(null, "", hrefWith(params));
  redraw();
}

/** @param {string} view @param {string} [nodeId] */
export const mapHref = (view, nodeId) => href("map", { view: view === "main" ? "" : view, node: nodeId });
