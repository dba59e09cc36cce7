// What most pages need to know about the project. A pinned tab sees only its own Session's share.
import { get } from "./api.js";
import { t } from "./i18n.js";
import { query } from "./query.js";
import { pinnedId, route } from "./route.js";

/** @import { Query } from "./query.js" */

/** @returns {Query<Overview>} */
export const overview = () => query("/api/overview");

/** @returns {Query<Needs>} */
export const needs = () => query("/api/needs");

/** @returns {Query<Session[]>} */
export const allSessions = () => query("/api/sessions", async () => (await get("/api/sessions")).sessions);

/**
 * Those that are not over come first.
 * @returns {Query<Assignment[]>}
 */
export const allAssignments = () => query("/api/tasks", async () => (await get("/api/tasks")).tasks);

/** @param {Assignment} assignment */
export const isOver = (assignment) => ["accepted", "closing", "closed", "cancelled"].includes(assignment.stage);

/** @param {Session} session @param {string} id */
export const answersTo = (session, id) => session.id === id || (session.aliases ?? []).includes(id);

/** @param {string} id */
const findSession = (id) => allSessions().data?.find((session) => answersTo(session, id));

/** @param {string} id */
export const sessionLabel = (id) => findSession(id)?.label ?? t("A former Session");

/** @param {string} view */
export const sessionOfView = (view) => findSession(view.replace(/^session:/, ""));

/** The Sessions that this tab lists. */
export function visibleSessions() {
  const all = allSessions().data ?? [];
  return all.filter((session) => !pinnedId || answersTo(session, pinnedId));
}

export const pinnedSession = () => (pinnedId ? findSession(pinnedId) : undefined);

/** The map that this tab shows. */
export const currentView = () => (pinnedId ? `session:${pinnedId}` : route().params.view || "main");

/** @param {{ sessionId: string }} owned */
export const ofVisibleSession = ({ sessionId }) =>
  !pinnedId || visibleSessions().some((session) => answersTo(session, sessionId));

/** @param {{ view: string }} entry */
export const inVisibleMap = ({ view }) => !pinnedId || view === "main" || view === pinnedSession()?.view;
