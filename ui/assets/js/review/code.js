// The code's diff, file by file. A file is fetched when it comes into view.
import { get, url } from "../core/api.js";
import { h, redraw } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { query } from "../core/query.js";
import { adjust, route } from "../core/route.js";
import { button, choice, iconButton } from "../parts/controls.js";
import { diffView } from "../parts/diff.js";
import { callout, loaded, section } from "../parts/layout.js";
import { badge, note, pathList, termBadge } from "../parts/text.js";
import { isViewed, setViewed } from "./memory.js";

/** @import { Query } from "../core/query.js" */
/** @import { Margin } from "../parts/diff.js" */
/** @import { Remarks } from "./remarks.js" */

const maxUnfoldedLines = 1000;
const maxUnfoldedWidth = 5000;

/**
 * The addresses of the diffs that have come into view, and of the long ones that were asked for.
 * @type {Record<"reached" | "askedFor", Set<string>>}
 */
const diffs = { reached: new Set(), askedFor: new Set() };

/**
 * Whether each diff is folded, where that was chosen by hand. Otherwise a viewed one is.
 * @type {Map<string, boolean>}
 */
const folded = new Map();

/** @param {Review} review @param {Remarks} remarks */
export function codeSection({ files, blended, sinceReview }, remarks) {
  if (!files) return section(t("Code"), null, note(t("There is no base to compare the code with here.")));
  const round = route().params.since ? sinceReview : null;
  const listed = round?.files ?? files;
  const viewed = listed.filter((file) => isViewed(remarks.run, file)).length;
  const leftOut = t("A merge also altered these files, so their diff cannot be shown:");
  const nothing = round ? t("No source has changed since your last review.") : t("This change has altered no source.");
  return section(t("Code"), listed.length && t("{viewed} of {total} viewed", { viewed, total: listed.length }),
    sinceReview && h("div.row",
      rangeButton(t("All changes"), files, ""),
      rangeButton(t("Since your last review"), sinceReview.files, "review"),
    ),
    blended.length > 0 && callout("warn", leftOut, pathList(blended)),
    listed.map((file) => fileBox(file, round?.since, remarks)),
    !listed.length && note(nothing),
  );
}

/** @param {string} label @param {AlteredFile[]} files @param {string} since */
function rangeButton(label, files, since) {
  const isChosen = (route().params.since ?? "") === since;
  return button([label, h("span.count", files.length)], () => adjust({ since }), { "aria-pressed": isChosen });
}

/** @param {AlteredFile} file @param {string | undefined} since @param {Remarks} remarks */
function fileBox(file, since, remarks) {
  const { run } = remarks;
  const address = url("/api/change/diff", { run, path: file.path, digest: file.digest, since });
  const viewed = isViewed(run, file);
  const isFolded = folded.get(address) ?? (viewed || !!file.from);
  /**
   * The digest names the content, so it is fetched only once.
   * @type {Query<FileDiff>}
   */
  const answer = diffs.reached.has(address) ? query(address, async (previous) => previous ?? get(address)) : {};
  /** @param {FieldEvent} event */
  const onchange = ({ target }) => {
    setViewed(run, file, !viewed);
    folded.delete(address);
    target.closest(".file")?.scrollIntoView({ block: "nearest" }); // its header may be stuck far below its top
  };
  return h("div.box.file", { key: file.path },
    h("div.box-header",
      iconButton("chevron", t("Fold or unfold"), () => folded.set(address, !isFolded), { "aria-expanded": !isFolded }),
      h("span.text", file.from && h("span.muted", file.from, " → "), file.path),
      file.status !== "updated" && termBadge(file.status),
      file.kind && badge(kinds()[file.kind], "warn"),
      lineCounts(answer.data?.diff ?? []),
      choice(t("Viewed"), { checked: viewed, onchange }),
    ),
    !isFolded && fileContent(address, answer, remarks.marginOf(file)),
  );
}

/** @returns {Record<string, string>} */
const kinds = () => ({ link: t("Symbolic link"), executable: t("Executable"), ordinary: t("Now an ordinary file") });

/** @param {DiffLine[]} lines */
function lineCounts(lines) {
  const added = lines.filter((line) => line.op === "+").length;
  const deleted = lines.filter((line) => line.op === "-").length;
  return h("span.row.line-counts",
    added > 0 && h("span.tinted", { "data-tone": "good" }, `+${added}`),
    deleted > 0 && h("span.tinted", { "data-tone": "bad" }, `−${deleted}`),
  );
}

/** @param {string} address @param {Query<FileDiff>} answer @param {Margin} margin */
function fileContent(address, answer, margin) {
  /** @param {FileDiff} file */
  const view = (file) => [unseenRows(file), linesOrReason(file, address, margin)];
  if (answer.data || answer.error) return loaded(answer, view);
  /** @param {Element} element */
  const created = (element) => whenInView(element, () => diffs.reached.add(address));
  return h("div.unread", { key: address, created });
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
const unseenEdits = () => ({
  "not-utf8": t("It is not UTF-8, so some characters cannot be shown."),
  "crlf-added": t("Lines now end in CRLF."),
  "crlf-removed": t("Lines no longer end in CRLF."),
  "final-newline-added": t("It now ends with a newline."),
  "final-newline-removed": t("It no longer ends with a newline."),
});

/** @param {FileDiff} file */
const unseenRows = ({ unseen }) => unseen?.map((edit) => h("div.line.muted", unseenEdits()[edit]));

/** @returns {Record<string, string>} */
const omissions = () => ({
  binary: t("A binary file."),
  large: t("Too large to show: over 1 MiB."),
  gone: t("This clone does not have both versions of it."),
  outside: t("It lies outside this project."),
});

/** @param {FileDiff} file @param {string} address @param {Margin} margin */
function linesOrReason({ omitted, generated, diff }, address, margin) {
  if (omitted) return h("div.line.muted", omissions()[omitted]);
  if (!diff.length) return h("div.line.muted", t("No line differs."));
  const isLong = diff.length > maxUnfoldedLines || diff.some((line) => line.text.length > maxUnfoldedWidth);
  const startsFolded = generated || isLong;
  if (!startsFolded || diffs.askedFor.has(address)) return diffView(diff, margin);
  return h("div.line",
    h("span.muted.grow", generated ? t("A generated file.") : t("A long diff.")),
    button(t("Show the diff"), () => diffs.askedFor.add(address)),
  );
}
