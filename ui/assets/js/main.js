// Starts the workbench.
import { mount, redraw } from "./core/dom.js";
import { watchDrafts } from "./core/drafts.js";
import { listen } from "./core/live.js";
import { refresh, refreshOnly } from "./core/query.js";
import { watchKeys } from "./keys.js";
import { uploading } from "./map/attachments.js";
import { shell } from "./shell.js";

// A hidden tab only keeps the count in its title fresh, and not in a hurry.
let later = 0;
function catchUp() {
  if (!document.hidden) void refresh();
  else later ||= setTimeout(() => { later = 0; refreshOnly("/api/needs"); }, 5000);
}

watchDrafts();
watchKeys();
mount(document.body, shell);
listen(catchUp);
addEventListener("hashchange", redraw);
// Editing a file such as tasks.md makes no commit, and so no event.
addEventListener("focus", catchUp);
document.addEventListener("visibilitychange", () => document.hidden || catchUp());
addEventListener("beforeunload", (event) => { if (uploading()) event.preventDefault(); });
// A file that misses its entry must not replace the page.
for (const type of ["dragover", "drop"]) addEventListener(type, (event) => { if (/** @type {DragEvent} */ (event).dataTransfer?.types.includes("Files")) event.preventDefault(); });
setInterval(() => document.hidden || redraw(), 30_000); // keeps "2m ago" true
