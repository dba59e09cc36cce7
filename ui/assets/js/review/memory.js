// What the browser keeps of a review: the remark so far, and the files that were viewed.

/** @param {string} run */
const remarkKey = (run) => `comet.remark.${run}`;

/** @param {string} run */
export const remarkOf = (run) => localStorage.getItem(remarkKey(run)) ?? "";

/** @param {string} run @param {string} remark */
export const keepRemark = (run, remark) => store(remarkKey(run), remark);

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
