// Calls the server, and turns every failure into a Refusal.
import { t } from "./i18n.js";

export class Refusal extends Error {
  /** @param {string} code @param {string} message @param {string} [hint] */
  constructor(code, message, hint = "") {
    super(message);
    this.code = code;
    this.hint = hint;
  }
}

/** @param {unknown} error */
export const asRefusal = (error) => (error instanceof Refusal ? error : new Refusal("ERROR", error instanceof Error ? error.message : String(error)));

/** Adds the parameters that have a value. @param {string} path @param {Record<string, string | number | null | undefined>} params */
export function url(path, params = {}) {
  const search = new URLSearchParams(Object.entries(params).filter(([, value]) => value).map(([name, value]) => [name, String(value)])).toString();
  return search ? `${path}?${search}` : path;
}

/** @param {string} path @param {RequestInit} [init] */
export async function fetchText(path, init) {
  let response, text;
  try {
    response = await fetch(path, { cache: "no-store", ...init });
    text = await response.text();
  } catch {
    throw new Refusal("OFFLINE", t("The workbench's server does not answer."), t("If it has stopped, run `comet workbench`."));
  }
  if (response.ok) return text;
  const error = response.headers.get("Content-Type")?.includes("json") ? JSON.parse(text).error : null;
  throw new Refusal(error?.code ?? `HTTP_${response.status}`, error?.message ?? response.statusText, error?.hint);
}

/** @param {string} path @returns {Promise<any>} */
export const get = async (path) => JSON.parse(await fetchText(path));

/** @param {string} path @param {object} body @param {AbortSignal} [signal] @returns {Promise<any>} */
export const post = async (path, body, signal) =>
  JSON.parse(await fetchText(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body), signal }));

/** Posts a request under a new operation ID. If the answer is lost, the same request is safe to send again. @param {string} path @param {object} body */
export async function postOnce(path, body) {
  const request = { operationId: crypto.randomUUID(), ...body };
  try {
    return await post(path, request);
  } catch (error) {
    if (asRefusal(error).code !== "OFFLINE") throw error;
    return post(path, request);
  }
}
