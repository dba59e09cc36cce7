// The code's diff, file by file. A file is fetched when it comes into view.
import { get, url } from "../core/api.js";
import { h, redraw } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { query } from "../core/query.js";
import { button, choice } from "../parts/controls.js";
import { diffView } from "../parts/diff.js";
import { callout, loaded, section } from "../parts/layout.js";
import { note, pathList, termBadge } from "../parts/text.js";
import { isViewed, setViewed } from "./memory.js";
import { remarkOn } from "./verdict.js";

/** @import { Query } from "../core/query.js" */

const maxUnfoldedLines = 1000;

/**
 * The addresses of the diffs that have come into view, and of the long ones that were asked for.
 * @type {Record<"reached" | "unfolded", Set<string>>}
 */
const diffs = { reached: new Set(), unfolded: new Set() };

/** @param {string} run @param {Review} review */
export function codeSection(run, { files, blended }) {
  if (!files) return section(t("Code"), null, note(t("There is no base to compare the code with here.")));
  const viewed = files.filter((file) => isViewed(run, file)).length;
  const leftOut = t("A merge also altered these files, so their diff cannot be shown:");
  return section(t("Code"), t("{viewed} of {total} viewed", { viewed, total: files.length }),
    blended.length > 0 && callout("warn", leftOut, pathList(blended)),
    files.map((file) => fileBox(run, file)),
  );
}

/** @param {string} run @param {AlteredFile} file */
function fileBox(run, file) {
  const viewed = isViewed(run, file);
  return h("div.box.file", { key: file.path },
    h("div.box-header",
      h("span.text", file.path),
      file.status !== "updated" && termBadge(file.status),
      choice(t("Viewed"), { checked: viewed, onchange: () => setViewed(run, file, !viewed) }),
    ),
    !viewed && fileContent(run, file),
  );
}

/** @param {string} run @param {AlteredFile} file */
function fileContent(run, { path, digest }) {
  const address = url("/api/change/diff", { run, path, digest });
  /** @param {Element} element */
  const created = (element) => whenInView(element, () => diffs.reached.add(address));
  if (!diffs.reached.has(address)) return h("div.unread", { key: digest, created });
  /**
   * The digest names the content, so it is fetched only once.
   * @type {Query<FileDiff>}
   */
  const answer = query(address, async (previous) => previous ?? get(address));
  if (!answer.data && !answer.error) return h("div.unread", { key: digest });
  return loaded(answer, (data) => linesOrReason(data, address, (line) => remarkOn(run, path, line)));
}

/** @param {Element} element @param {() => unknown} action */
function whenInView(element, action) {
  const observer = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    observer.disconnect();
    action();
    redraw();
  }, { root: element.closest(".page-body"), rootMargin: "300px" });
  observer.observe(element);
}

/** @returns {Record<string, string>} */
const omissions = () => ({
  binary: t("A binary file."),
  large: t("Too large to show: over 1 MiB."),
  outside: t("It lies outside this project."),
});

/** @param {FileDiff} file @param {string} address @param {(line: DiffLine) => void} pick */
function linesOrReason({ omitted, generated, diff }, address, pick) {
  if (omitted) return h("div.line.muted", omissions()[omitted]);
  if (!diff.length) return h("div.line.muted", t("No line differs: it is empty, or its mode or line endings changed."));
  const startsFolded = generated || diff.length > maxUnfoldedLines;
  if (!startsFolded || diffs.unfolded.has(address)) return diffView(diff, pick);
  return h("div.line",
    h("span.muted.grow", generated ? t("A generated file.") : t("A long diff.")),
    button(t("Show the diff"), () => diffs.unfolded.add(address)),
  );
}
