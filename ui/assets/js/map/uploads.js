// Sends files to the server, and adds each to the node or item that it was dropped on.
import { Refusal, asRefusal, post, url } from "../core/api.js";
import { redraw } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { refresh } from "../core/query.js";
import { complain, notify } from "../parts/toast.js";
import { stringsOf } from "./values.js";

/**
 * What has attachments: a node, or one of its items.
 * @typedef {object} FileOwner
 * @property {string} view
 * @property {string} nodeId
 * @property {string} slot names the item, and is empty for the node itself
 * @property {unknown} files
 * @property {boolean} [isUnsaved] whether the map has yet to name its files, which the server needs to show them
 * @property {(change: (files: unknown) => unknown[]) => Promise<unknown>} editFiles rewrites its list
 */

/** @typedef {{ id: string, owner: FileOwner, file: File, abort: AbortController, canRetry: boolean }} Upload */

const maxBytes = 8 << 20;

/** @type {Set<Upload>} */
const uploads = new Set();

export const isUploading = () => uploads.size > 0;

/** @param {FileOwner} owner */
export const uploadsOf = ({ view, nodeId, slot }) =>
  [...uploads].filter(({ owner }) => owner.view === view && owner.nodeId === nodeId && owner.slot === slot);

/** @param {FileOwner} owner @param {Iterable<File>} files */
export async function attach(owner, files) {
  /** @type {Upload[]} */
  const accepted = [];
  for (const file of files) {
    if (file.size > maxBytes) {
      complain(new Refusal("ATTACHMENT_TOO_LARGE", t("{name} is larger than 8 MiB.", { name: file.name })));
      continue;
    }
    accepted.push({ id: crypto.randomUUID(), owner, file, abort: new AbortController(), canRetry: false });
  }
  for (const upload of accepted) uploads.add(upload);
  for (const upload of accepted) await sendUpload(upload); // in turn, since each rewrites the same list
}

/** @param {FileOwner} owner @param {string} path */
export const detach = (owner, path) =>
  owner.editFiles((files) => entriesOf(files).filter((entry) => stringsOf([entry])[0] !== path));

/** @param {Upload} upload */
export function cancelUpload(upload) {
  upload.abort.abort();
  uploads.delete(upload);
}

/**
 * A retry keeps the upload's ID, so it makes no second file.
 * @param {Upload} upload
 */
export async function sendUpload(upload) {
  const { signal } = upload.abort;
  let path = "";
  upload.canRetry = false;
  try {
    path = await storeFile(upload);
    if (!signal.aborted) await upload.owner.editFiles((files) => withPath(files, path));
    await refresh();
  } catch (error) {
    const { code } = asRefusal(error);
    if (path && code === "NOT_FOUND") {
      const hint = t("The file stays at {path}.", { path });
      notify(t("The entry is gone, so the map was not changed."), { code, hint });
    } else if (!signal.aborted) {
      complain(error);
    }
    upload.canRetry = code === "OFFLINE" && !signal.aborted;
  }
  if (!upload.canRetry) uploads.delete(upload);
  redraw();
}

/** @param {Upload} upload @returns {Promise<string>} its path in the project */
async function storeFile({ id, owner, file, abort }) {
  const body = { uploadId: id, nodeId: owner.nodeId, name: file.name, base64: await toBase64(file) };
  const stored = await post(url("/api/attachments", { view: owner.view }), body, abort.signal);
  return stored.path;
}

/** @param {File} file @returns {Promise<string>} */
function toBase64(file) {
  const dataURLPrefix = /^.*,|^data:$/;
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(dataURLPrefix, ""));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

/**
 * A list's entries as they are stored, so that an edit keeps their other fields.
 * @param {unknown} files @returns {unknown[]}
 */
const entriesOf = (files) => (Array.isArray(files) ? files : stringsOf(files));

/** @param {unknown} files @param {string} path */
function withPath(files, path) {
  const entries = entriesOf(files);
  return stringsOf(files).includes(path) ? entries : [...entries, { path }];
}
