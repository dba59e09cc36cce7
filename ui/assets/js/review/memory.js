// What the browser keeps of a review: the remarks so far, and the files that were viewed.

/** @param {string} run */
const remarksKey = (run) => `comet.remarks.${run}`;

/** @param {string} run @returns {Remark[]} */
export const remarksOf = (run) => JSON.parse(localStorage.getItem(remarksKey(run)) ?? "[]");

/** @param {string} run @param {Remark[]} remarks */
const keepRemarks = (run, remarks) => store(remarksKey(run), remarks.length ? JSON.stringify(remarks) : "");

/** @param {string} run @param {Remark} remark a new one, or a new wording */
export function keepRemark(run, remark) {
  const remarks = remarksOf(run);
  const index = remarks.findIndex(({ id }) => id === remark.id);
  keepRemarks(run, index < 0 ? [...remarks, remark] : remarks.with(index, remark));
}

/**
 * One that has been reworded meanwhile stays.
 * @param {string} run @param {Remark[]} dropped
 */
export function dropRemarks(run, dropped) {
  /** @param {Remark} remark */
  const stays = (remark) => !dropped.some(({ id, text }) => id === remark.id && text === remark.text);
  keepRemarks(run, remarksOf(run).filter(stays));
}

/** @param {string} run @param {AlteredFile} file */
const viewedKey = (run, { path }) => `comet.viewed.${run}.${path}`;

/**
 * A mark holds for the content that was viewed, so the next round unfolds only what has changed since.
 * @param {string} run @param {AlteredFile} file
 */
export const isViewed = (run, file) => localStorage.getItem(viewedKey(run, file)) === file.digest;

/** @param {string} run @param {AlteredFile} file @param {boolean} viewed */
export const setViewed = (run, file, viewed) => store(viewedKey(run, file), viewed ? file.digest : "");

/** @param {string} key @param {string} value */
function store(key, value) {
  if (value) localStorage.setItem(key, value);
  else localStorage.removeItem(key);
}
