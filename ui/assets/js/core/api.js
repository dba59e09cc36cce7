// Calls the server, and turns every failure into a Refusal.
import { t } from "./i18n.js";

/** @typedef {Record<string, string | number | null | undefined>} Params */

export class Refusal extends Error {
  /** @param {string} code @param {string} message @param {string} [hint] @param {Issue[]} [issues] */
  constructor(code, message, hint = "", issues = []) {
    super(message);
    this.code = code;
    this.hint = hint;
    this.issues = issues;
  }
}

/** @param {unknown} error */
export function asRefusal(error) {
  if (error instanceof Refusal) return error;
  return new Refusal("ERROR", error instanceof Error ? error.message : String(error));
}

/**
 * Adds the parameters that have a value.
 * @param {string} path @param {Params} params
 */
export function url(path, params = {}) {
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(params)) {
    if (value) search.append(name, String(value));
  }
  return search.size ? `${path}?${search}` : path;
}

/** @param {string} path @param {RequestInit} [init] */
export async function fetchText(path, init) {
  let response, text;
  try {
    response = await fetch(path, { cache: "no-store", ...init });
    text = await response.text();
  } catch {
    const hint = t("If it has stopped, run `comet workbench`.");
    throw new Refusal("OFFLINE", t("The workbench's server does not answer."), hint);
  }
  if (response.ok) return text;
  const isJSON = response.headers.get("Content-Type")?.includes("json");
  const error = isJSON && JSON.parse(text).error;
  if (!error) throw new Refusal(`HTTP_${response.status}`, response.statusText);
  throw new Refusal(error.code, located(error), error.hint, error.issues);
}

/** @param {{ path?: string, line?: number }} where */
export const placeOf = ({ path = "", line }) => (line ? `${path}:${line}` : path);

/** @param {Issue} issue */
export const located = (issue) => (issue.path ? `${placeOf(issue)}: ${issue.message}` : issue.message);

/** @param {string} path @returns {Promise<any>} */
export const get = async (path) => JSON.parse(await fetchText(path));

/** @param {string} path @param {object} body @param {AbortSignal} [signal] */
export function postForText(path, body, signal) {
  const headers = { "Content-Type": "application/json" };
  return fetchText(path, { method: "POST", headers, body: JSON.stringify(body), signal });
}

/** @param {string} path @param {object} body @param {AbortSignal} [signal] @returns {Promise<any>} */
export const post = async (path, body, signal) => JSON.parse(await postForText(path, body, signal));

/**
 * Posts a request under a new operation ID. If the answer is lost, the same request is safe to send again.
 * @param {string} path @param {object} body
 */
export async function postOnce(path, body) {
  const request = { operationId: crypto.randomUUID(), ...body };
  try {
    return await post(path, request);
  } catch (error) {
    if (asRefusal(error).code !== "OFFLINE") throw error;
    return post(path, request);
  }
}

/**
 * Edits a map, unless it has moved on from the version that the operations were worked out for.
 * @param {string} view @param {string} baseVersion @param {Operation[]} operations
 */
export const commit = (view, baseVersion, operations) =>
  postOnce(url("/api/commit", { view }), { baseVersion, operations });
