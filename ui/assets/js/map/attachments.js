// Files on an entry. The first is pasted or dropped onto its text; only then does it have controls.
import { Refusal, asRefusal, post, url } from "../core/api.js";
import { h, redraw } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { refresh } from "../core/query.js";
import { icon } from "../parts/icons.js";
import { complain, notify } from "../parts/toast.js";
import { button, iconButton } from "../parts/widgets.js";
import { strings } from "./edits.js";

/**
 * What has files: a node or one of its items. `edit` rewrites its list of them.
 * @typedef {Target & { slot: string, files: unknown, edit: (change: (files: unknown) => unknown[]) => Promise<unknown> }} Holder
 * @typedef {{ id: string, holder: Holder, file: File, abort: AbortController, failed: boolean }} Upload
 */

const maxBytes = 8 << 20;
/** @type {Set<Upload>} */
const uploads = new Set();

export const uploading = () => uploads.size > 0;

/** @param {unknown} files */
const entries = (files) => (Array.isArray(files) ? files : strings(files));

/** @param {File} file @returns {Promise<string>} */
const toBase64 = (file) => new Promise((resolve, reject) => {
  const reader = new FileReader();
  reader.onload = () => resolve(String(reader.result).replace(/^.*,|^data:$/, ""));
  reader.onerror = () => reject(reader.error);
  reader.readAsDataURL(file);
});

/** A retry keeps the upload's ID, so it makes no second file. @param {Upload} upload */
async function send(upload) {
  const { holder, file, abort: { signal } } = upload;
  let path = "";
  upload.failed = false;
  try {
    ({ path } = await post(url("/api/attachments", { view: holder.view }), { uploadId: upload.id, nodeId: holder.nodeId, name: file.name, base64: await toBase64(file) }, signal));
    if (!signal.aborted) await holder.edit((files) => (strings(files).includes(path) ? entries(files) : [...entries(files), { path }]));
    await refresh();
  } catch (error) {
    const { code } = asRefusal(error);
    if (path && code === "NOT_FOUND") notify(t("The entry is gone, so the map was not changed."), { code, hint: t("The file stays at {path}.", { path }) });
    else if (!signal.aborted) complain(error);
    upload.failed = code === "OFFLINE" && !signal.aborted;
  }
  if (!upload.failed) uploads.delete(upload);
  redraw();
}

/** @param {Holder} holder @param {Iterable<File>} files */
async function attach(holder, files) {
  const accepted = [];
  for (const file of files) {
    if (file.size > maxBytes) complain(new Refusal("ATTACHMENT_TOO_LARGE", t("{name} is larger than 8 MiB.", { name: file.name })));
    else accepted.push({ id: crypto.randomUUID(), holder, file, abort: new AbortController(), failed: false });
  }
  for (const upload of accepted) uploads.add(upload);
  for (const upload of accepted) await send(upload); // in turn, since each rewrites the same list
}

/** The handlers that let an element take files. @param {Holder} holder */
export function takesFiles(holder) {
  /** @param {Event} event @param {DataTransfer | null} data */
  const take = (event, data) => {
    if (!data?.files.length) return;
    event.preventDefault();
    void attach(holder, [...data.files]);
  };
  return {
    // Office programs put a picture of copied text beside the text itself.
    onpaste: (/** @type {ClipboardEvent} */ event) => ["text/html", "text/plain"].every((type) => event.clipboardData?.types.includes(type)) || take(event, event.clipboardData),
    ondrop: (/** @type {DragEvent} */ event) => take(event, event.dataTransfer),
    ondragover: (/** @type {DragEvent} */ event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
  };
}

/** @param {Holder} holder */
export function attachmentRow(holder) {
  const paths = strings(holder.files);
  const active = [...uploads].filter(({ holder: { view, nodeId, slot } }) => view === holder.view && nodeId === holder.nodeId && slot === holder.slot);
  if (!paths.length && !active.length) return null;
  const pick = () => {
    const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
    input.onchange = () => { void attach(holder, [...input.files ?? []]); redraw(); };
    input.click();
  };
  return h("div.attachments",
    paths.map((path) => {
      const href = url("/api/attachments", { view: holder.view, path }), name = path.replace(/^.*\/([\da-f-]{36}[-_])?/, "");
      return h("span.attachment", { key: path },
        h("a", { href, target: "_blank", rel: "noopener", title: path }, /\.(png|jpe?g|gif|webp)$/i.test(path) ? h("img", { src: href, alt: "", loading: "lazy" }) : icon("file"), h("span.clip", name)),
        iconButton("close", t("Remove {name}", { name }), () => holder.edit((files) => entries(files).filter((file) => strings([file])[0] !== path))));
    }),
    active.map((upload) => h("span.attachment", { key: upload.id, "data-uploading": true },
      h("span.clip.muted", upload.failed ? upload.file.name : t("Uploading {name}…", { name: upload.file.name })), upload.failed && button(t("Retry"), () => void send(upload)),
      iconButton("close", t("Cancel upload"), () => { upload.abort.abort(); uploads.delete(upload); }))),
    paths.length > 0 && iconButton("plus", t("Attach a file"), pick));
}
