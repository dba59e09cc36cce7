// What most pages need to know about the project. A pinned tab sees only its own Session's share.
import { get } from "./api.js";
import { t } from "./i18n.js";
import { query } from "./query.js";
import { pinnedId, route } from "./route.js";

/** @template T @typedef {import("./query.js").Query<T>} Query */

/** @returns {Query<Overview>} */
export const overview = () => query("/api/overview");

/** @param {Session} session @param {string} id */
export const answersTo = (session, id) => session.id === id || (session.aliases ?? []).includes(id);

/** @returns {Query<Session[]>} */
export const allSessions = () => query("/api/sessions", async () => (await get("/api/sessions")).sessions);

export const sessions = () => (allSessions().data ?? []).filter((session) => !pinnedId || answersTo(session, pinnedId));

/** @param {string} id */
export const sessionLabel = (id) => allSessions().data?.find((session) => answersTo(session, id))?.label ?? t("A former Session");

/** The map that this tab shows. */
export const currentView = () => (pinnedId ? `session:${pinnedId}` : route().params.view || "main");

/** @param {string} view */
export const sessionOf = (view) => allSessions().data?.find((session) => answersTo(session, view.replace(/^session:/, "")));

/** @param {{ sessionId: string }} task */
export const inScope = (task) => !pinnedId || sessions().some((session) => answersTo(session, task.sessionId));

/** Those that are not over come first. @returns {Query<Task[]>} */
export const allTasks = () => query("/api/tasks", async () => (await get("/api/tasks")).tasks);

/** @param {Task} task */
export const isOver = (task) => ["accepted", "closing", "closed", "cancelled"].includes(task.stage);

/** @returns {Query<Needs>} */
export function needs() {
  /** @type {Query<Needs>} */
  const all = query("/api/needs");
  if (!pinnedId || !all.data) return all;
  const own = (/** @type {{ view: string }} */ entry) => entry.view === "main" || entry.view === sessions()[0]?.view;
  const { proposals, archives, reviews, publications, conflicts } = all.data;
  return { data: { archives, proposals: proposals.filter(own), reviews: reviews.filter(inScope), publications: publications.filter(own), conflicts: conflicts.filter(own) } };
}

export const syncConflicts = () => overview().data?.sync?.conflicts ?? [];

export function needsCount() {
  const waiting = needs().data;
  if (!waiting) return 0;
  return [waiting.proposals, waiting.archives, waiting.reviews, waiting.publications, waiting.conflicts, syncConflicts()].flat().length;
}
