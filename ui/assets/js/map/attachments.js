// Files on a node or an item. The first is pasted or dropped onto its text; only then does it have controls.
import { url } from "../core/api.js";
import { h, redraw } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { button, iconButton } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { attach, cancelUpload, detach, sendUpload, uploadsOf } from "./uploads.js";
import { stringsOf } from "./values.js";

/** @import { FileOwner, Upload } from "./uploads.js" */

const pictureExtension = /\.(png|jpe?g|gif|webp)$/i;
const folderAndUploadId = /^.*\/([\da-f-]{36}[-_])?/;

/**
 * The handlers that let an element take files.
 * @param {FileOwner} owner
 */
export function takesFiles(owner) {
  /** @param {Event} event @param {DataTransfer | null} data */
  function take(event, data) {
    if (!data?.files.length) return;
    event.preventDefault();
    void attach(owner, [...data.files]);
  }
  return {
    /** @param {ClipboardEvent} event */
    onpaste(event) {
      if (!isCopiedText(event.clipboardData)) take(event, event.clipboardData);
    },
    /** @param {DragEvent} event */
    ondrop(event) {
      take(event, event.dataTransfer);
    },
    /** @param {DragEvent} event */
    ondragover(event) {
      if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
    },
  };
}

/**
 * Office programs put a picture of copied text beside the text itself.
 * @param {DataTransfer | null} clipboard
 */
const isCopiedText = (clipboard) => clipboard?.types.includes("text/html") && clipboard.types.includes("text/plain");

/** @param {FileOwner} owner */
export function attachmentRow(owner) {
  const paths = stringsOf(owner.files);
  const uploads = uploadsOf(owner);
  if (!paths.length && !uploads.length) return null;
  return h("div.attachments",
    paths.map((path) => attachmentChip(owner, path)),
    uploads.map(uploadChip),
    paths.length > 0 && iconButton("plus", t("Attach a file"), () => pickFiles(owner)),
  );
}

/** @param {FileOwner} owner @param {string} path */
function attachmentChip(owner, path) {
  const href = url("/api/attachments", { view: owner.view, path });
  const name = path.replace(folderAndUploadId, "");
  const preview = pictureExtension.test(path) ? h("img", { src: href, alt: "", loading: "lazy" }) : icon("file");
  const link = h("a", { href, target: "_blank", rel: "noopener", title: path }, preview, h("span.clip", name));
  return h("span.attachment", { key: path },
    owner.isUnsaved ? [icon("file"), h("span.clip", name)] : link,
    iconButton("close", t("Remove {name}", { name }), () => detach(owner, path)),
  );
}

/** @param {Upload} upload */
function uploadChip(upload) {
  const { name } = upload.file;
  return h("span.attachment", { key: upload.id, "data-uploading": true },
    h("span.clip.muted", upload.canRetry ? name : t("Uploading {name}…", { name })),
    upload.canRetry && button(t("Retry"), () => void sendUpload(upload)),
    iconButton("close", t("Cancel upload"), () => cancelUpload(upload)),
  );
}

/** @param {FileOwner} owner */
function pickFiles(owner) {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  input.onchange = () => {
    void attach(owner, [...(input.files ?? [])]);
    redraw();
  };
  input.click();
}
