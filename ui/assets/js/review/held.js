// A review that awaits a decision stands still, so that a click covers what was read and not what came in meanwhile.
import { get, url } from "../core/api.js";
import { query, refresh, watched } from "../core/query.js";

/** @import { Query } from "../core/query.js" */

/** How many of the reviewer's own actions are under way. */
let actions = 0;

/** @param {string} run @returns {Query<Review>} */
export function heldReview(run) {
  const address = url("/api/change/review", { run });
  /** @param {Review | undefined} shown */
  const read = async (shown) => {
    const latest = await get(address);
    return shown && !actions && wouldBeReplaced(shown, latest) ? shown : latest;
  };
  const review = query(address, read);
  if (!review.data?.change.summary.digest) watched(address, read);
  return review;
}

/** @param {Review} shown @param {Review} latest */
function wouldBeReplaced(shown, latest) {
  const { digest } = shown.change.summary;
  return !!digest && latest.change.summary.status === "active" && latest.change.summary.digest !== digest;
}

/**
 * Does what the reviewer asked for, and then shows the change as it is.
 * @param {() => Promise<unknown>} [action]
 */
export async function moveOn(action) {
  actions++;
  try {
    await action?.();
  } finally {
    await refresh();
    actions--;
  }
}
