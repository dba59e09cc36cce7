// What most pages need to know about the project. A pinned tab sees only its own Session's share.
import { get } from "./api.js";
import { t } from "./i18n.js";
import { query } from "./query.js";
import { pinnedId, route } from "./route.js";

/** @import { Query } from "./query.js" */

/** @returns {Query<Overview>} */
export const overview = () => query("/api/overview");

/** @returns {Query<Card[]>} */
export const allCards = () => query("/api/cards", async () => (await get("/api/cards")).cards);

/** The cards that this tab lists. */
export const visibleCards = () => (allCards().data ?? []).filter(inVisibleMap);

/** What Needs you shows, and its badge and the tab's title count. */
export const waitingCards = () => visibleCards().filter((card) => !card.dismissed);

/** @returns {Query<Session[]>} */
export const allSessions = () => query("/api/sessions", async () => (await get("/api/sessions")).sessions);

/**
 * The Sessions of other clones that this tab lists.
 * @returns {RemoteSession[]}
 */
export const remoteSessions = () => (pinnedId ? [] : query("/api/sync/sessions").data?.sessions ?? []);

/**
 * Those that are not over come first.
 * @returns {Query<Assignment[]>}
 */
export const allAssignments = () => query("/api/tasks", async () => (await get("/api/tasks")).tasks);

/** @param {Assignment} assignment */
export const isOver = (assignment) => ["accepted", "closing", "closed", "cancelled"].includes(assignment.stage);

/** @param {Session | RemoteSession} session @param {string} id */
export const answersTo = (session, id) => session.id === id || (session.aliases ?? []).includes(id);

/** @param {string} id */
const findSession = (id) => allSessions().data?.find((session) => answersTo(session, id));

/** @param {string} id @param {string | null} [ifUnlisted] */
export const nameOfSession = (id, ifUnlisted) => findSession(id)?.name ?? (ifUnlisted || t("A former Session"));

/** @param {string} id */
export function sessionLabel(id) {
  const session = findSession(id) ?? remoteSessions().find((remote) => answersTo(remote, id));
  return session?.label ?? t("A former Session");
}

/** @param {string} view @param {string | null} [ifUnlisted] */
export const nameOfView = (view, ifUnlisted) => nameOfSession(view.replace(/^session:/, ""), ifUnlisted);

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
const inVisibleMap = ({ view }) => !pinnedId || view === "main" || view === pinnedSession()?.view;
