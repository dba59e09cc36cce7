// The table of what can wait for a person. Needs you, the sidebar's badge and the tab's title are all drawn from it.
import { t } from "../core/i18n.js";
import { inVisibleMap, needs, ofVisibleSession, overview } from "../core/project.js";
import { archiveCard } from "./archive.js";
import { assignmentCard } from "./assignment.js";
import { conflictCards, syncConflictCard } from "./conflict.js";
import { proposalCards } from "./proposal.js";
import { publicationCard } from "./publication.js";

/** @typedef {{ heading: string, count: number, cards: () => Child }} CardKind */

/**
 * One row for each kind of card, in the page's order. Rows with the same heading share a section.
 * @param {Needs} waiting @returns {CardKind[]}
 */
export const cardKinds = (waiting) => [
  kind(t("Conflicts"), waiting.conflicts.filter(inVisibleMap), conflictCards),
  kind(t("Conflicts"), overview().data?.sync?.conflicts ?? [], syncConflictCard),
  kind(t("Reviews"), waiting.reviews.filter(ofVisibleSession), oneEach(assignmentCard)),
  kind(t("Ready to archive"), waiting.archives, oneEach(archiveCard)),
  kind(t("Proposals"), waiting.proposals.filter(inVisibleMap), proposalCards),
  kind(t("Publications"), waiting.publications.filter(inVisibleMap), oneEach(publicationCard)),
];

/**
 * @template T
 * @param {string} heading
 * @param {T[]} items what waits, less what a pinned tab does not show
 * @param {(items: T[]) => Child} draw called only if there are any
 * @returns {CardKind}
 */
const kind = (heading, items, draw) => ({ heading, count: items.length, cards: () => draw(items) });

/**
 * @template T
 * @param {(item: T) => Child} card @returns {(items: T[]) => Child}
 */
const oneEach = (card) => (items) => items.map(card);

/** @param {CardKind[]} kinds */
export const totalCount = (kinds) => kinds.reduce((sum, { count }) => sum + count, 0);

export function waitingCount() {
  const waiting = needs().data;
  return waiting ? totalCount(cardKinds(waiting)) : 0;
}
