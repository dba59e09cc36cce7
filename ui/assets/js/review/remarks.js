// A reviewer's remarks. One stands below its line for as long as the page shows that line, and else in the bottom bar.
import { placeOf } from "../core/api.js";
import { focus, h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { iconButton } from "../parts/controls.js";
import { focusLineAbove } from "../parts/diff.js";
import { dropRemarks, keepRemark, remarksOf } from "./memory.js";

/** @import { Margin } from "../parts/diff.js" */

/** Names the remark that is being typed in the bottom bar's own field. */
const nextId = "next";

/** The remark whose field takes the focus when it appears, as it does again when its line goes. */
let writingId = "";

/** The remarks of one drawing of the page. */
export class Remarks {
  /** @param {string} run */
  constructor(run) {
    this.run = run;
    this.all = remarksOf(run);
    /** Those that no diff has shown yet. */
    this.unplaced = new Set(this.all.filter((remark) => remark.id !== nextId));
  }

  /** @param {AlteredFile} file @returns {Margin} */
  marginOf(file) {
    const own = this.all.filter((remark) => remark.place?.path === file.path);
    return {
      pick: (line) => startRemark(this.run, file, line),
      below: (line) => own.filter((remark) => isAbout(remark, line)).map((remark) => this.#belowLine(remark)),
    };
  }

  /** @param {Remark} remark */
  #belowLine(remark) {
    this.unplaced.delete(remark);
    return remarkRow(this.run, remark, null);
  }

  /** Call it after the diffs are drawn. */
  listUnplaced() {
    const rows = [...this.unplaced].map((remark) => remarkRow(this.run, remark, placeLabel(remark)));
    return rows.length > 0 && h("div.remarks", rows);
  }

  /** Enter adds what it holds to the list. */
  nextField() {
    const next = this.all.find((remark) => remark.id === nextId) ?? { id: nextId, text: "" };
    const add = () => {
      if (next.text.trim()) keepRemark(this.run, { ...next, id: crypto.randomUUID() });
      dropRemarks(this.run, [next]);
    };
    return field(this.run, next, { Enter: add, Escape: () => focus("main") });
  }

  /** For a change that has ended, and so has no such field any more. */
  leftInNextField() {
    const next = this.written.find((remark) => remark.id === nextId);
    return next && remarkRow(this.run, next, null);
  }

  get written() {
    return this.all.filter((remark) => remark.text.trim());
  }
}

/** @param {Remark} remark @param {DiffLine} line */
function isAbout({ place }, { before, after, text }) {
  return place?.line.text === text && place.line.after === after && (!!after || place.line.before === before);
}

/** @param {string} run @param {AlteredFile} file @param {DiffLine} line */
function startRemark(run, { path, digest }, line) {
  writingId = crypto.randomUUID();
  keepRemark(run, { id: writingId, text: "", place: { path, digest, line } });
}

/** @param {Remark} remark */
const placeLabel = ({ place }) =>
  place && h("code.clip", { title: place.line.text }, placeOf({ path: place.path, line: place.line.after }));

/** @param {string} run @param {Remark} remark @param {Child} label */
function remarkRow(run, remark, label) {
  /** @param {HTMLElement} textarea */
  const leave = (textarea) => {
    const row = textarea.closest(".diff > .remark");
    if (row) focusLineAbove(row);
    else focus(".verdict .row > textarea");
    if (!remark.text.trim()) dropRemarks(run, [remark]);
  };
  return h("div.remark", { key: remark.id },
    label,
    field(run, remark, { Enter: leave, Escape: leave }),
    iconButton("trash", t("Remove this remark"), () => dropRemarks(run, [remark])),
  );
}

/** @param {string} run @param {Remark} remark @param {Record<string, (textarea: HTMLElement) => void>} keys */
function field(run, remark, keys) {
  const question = remark.place ? t("What should change here?") : t("What should change? The agent will read this.");
  return h("textarea", {
    "aria-label": question,
    placeholder: question,
    rows: remark.text.split("\n").length,
    value: remark.text,
    created: (element) => remark.id === writingId && element.focus(),
    // A field that the page removes loses the focus too, and its successor is to have it.
    onblur: (/** @type {FieldEvent} */ { target }) => queueMicrotask(() => forgetUnlessRemoved(target, remark)),
    oninput: (event) => {
      writingId = remark.id;
      keepRemark(run, { ...remark, text: event.target.value });
    },
    onkeydown: (event) => {
      if (event.isComposing || event.shiftKey || event.ctrlKey || event.metaKey || !(event.key in keys)) return;
      event.preventDefault();
      keys[event.key](/** @type {HTMLElement} */ (event.target));
    },
  });
}

/** @param {Element} textarea @param {Remark} remark */
function forgetUnlessRemoved(textarea, remark) {
  if (textarea.isConnected && writingId === remark.id) writingId = "";
}

/**
 * A remark as the server takes it. A line that is deleted, or may have moved, is quoted.
 * @param {Remark} remark @param {AlteredFile[]} files
 */
export function asSent({ text, place }, files) {
  if (!place) return { text };
  const { path, digest, line } = place;
  const standsThere = line.after && files.some((file) => file.path === path && file.digest === digest);
  return { text, path, line: line.after, quote: standsThere ? undefined : line.text };
}
