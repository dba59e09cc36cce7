// Starts the workbench.
import { mount, redraw } from "./core/dom.js";
import { watchDrafts } from "./core/drafts.js";
import { listen } from "./core/live.js";
import { refresh, refreshOnly } from "./core/query.js";
import { watchKeys } from "./keys.js";
import { isUploading } from "./map/uploads.js";
import { watchingDecisions } from "./parts/decision.js";
import { shell } from "./shell.js";

let countTimer = 0;

/** A hidden tab only keeps the count in its title fresh, and not in a hurry. */
function catchUp() {
  if (document.hidden) countTimer ||= setTimeout(refreshCount, 5000);
  else void refresh();
}

function refreshCount() {
  countTimer = 0;
  refreshOnly("/api/cards");
}

/** @param {BeforeUnloadEvent} event */
function warnOfUploads(event) {
  if (isUploading()) event.preventDefault();
}

/**
 * A file that misses its entry must not replace the page.
 * @param {DragEvent} event
 */
function ignoreStrayFiles(event) {
  if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
}

watchDrafts();
watchKeys();
mount(document.body, () => watchingDecisions(shell));
listen(catchUp);
addEventListener("hashchange", redraw);
addEventListener("focus", catchUp); // editing a file such as tasks.md makes no commit, and so no event
document.addEventListener("visibilitychange", () => document.hidden || catchUp());
addEventListener("beforeunload", warnOfUploads);
addEventListener("dragover", ignoreStrayFiles);
addEventListener("drop", ignoreStrayFiles);
setInterval(() => document.hidden || redraw(), 30_000); // keeps "2m ago" true
