// How each kind of card is drawn. What waits, and in which order, is the server's table.
import { post } from "../core/api.js";
import { t } from "../core/i18n.js";
import { button } from "../parts/controls.js";
import { dismissButton } from "../parts/decision.js";
import { entry } from "../parts/layout.js";
import { archiveCard } from "./archive.js";
import { assignmentCard } from "./assignment.js";
import { conflictCard, syncConflictCard } from "./conflict.js";
import { proposalCard, siblingsFooter } from "./proposal.js";
import { publicationCard } from "./publication.js";
import { branchCard, verificationCard } from "./stuck.js";

/**
 * @typedef {object} CardKind
 * @property {string} heading kinds with the same heading share a section
 * @property {(subject: any, digest: string) => CardFace} face
 * @property {(subject: any) => string} [group] cards of one group stand together, above its `footer`
 * @property {(subjects: any[]) => Child} [footer]
 */

/** @returns {Record<string, CardKind>} */
const cardKinds = () => ({
  conflict: { heading: t("Conflicts"), face: conflictCard },
  sync: { heading: t("Conflicts"), face: syncConflictCard },
  verification: { heading: t("Stuck"), face: verificationCard },
  branch: { heading: t("Stuck"), face: branchCard },
  stalled: { heading: t("Stuck"), face: assignmentCard },
  plan: { heading: t("Reviews"), face: assignmentCard },
  result: { heading: t("Reviews"), face: assignmentCard },
  archive: { heading: t("Ready to archive"), face: archiveCard },
  proposal: {
    heading: t("Proposals"),
    face: proposalCard,
    group: ({ view, parentId }) => `${view} ${parentId}`,
    footer: siblingsFooter,
  },
  publication: { heading: t("Publications"), face: publicationCard },
});

/** @param {Card} card */
export const headingOf = (card) => cardKinds()[card.kind].heading;

/**
 * The rows of a box.
 * @param {Card[]} cards
 */
export function cardRows(cards) {
  const kinds = cardKinds();
  const groups = Map.groupBy(cards, (card) => kinds[card.kind].group?.(card.subject) ?? card.key);
  return [...groups.values()].map((group) => {
    const { face, footer } = kinds[group[0].kind];
    const rows = group.map((card) => cardRow(card, face(card.subject, card.digest)));
    return [rows, group.length > 1 && footer?.(group.map((card) => card.subject))];
  });
}

/** @param {Card} card @param {CardFace} face */
function cardRow({ key, digest, dismissed }, { heading, body, buttons }) {
  const putAwayOrBack = dismissed
    ? button(t("Bring back"), () => post("/api/cards/recall", { key }))
    : dismissButton(digest, () => post("/api/cards/dismiss", { key, digest }));
  return entry({ key, heading, body, buttons: [buttons, putAwayOrBack] });
}
