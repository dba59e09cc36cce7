// A node that an agent proposes, which a person accepts or rejects.
import { commit } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { mapHref } from "../core/route.js";
import { word } from "../core/terms.js";
import { decisionButton, primary } from "../parts/decision.js";
import { entry } from "../parts/layout.js";
import { badge, pathList, titleLink } from "../parts/text.js";

/**
 * Proposals under one parent stand together, and can be settled at once.
 * @param {Proposal[]} proposals
 */
export function proposalCards(proposals) {
  const byParent = Map.groupBy(proposals, ({ view, parentId }) => `${view} ${parentId}`);
  return [...byParent].map(([key, siblings]) => [
    siblings.map(proposalCard),
    siblings.length > 1 && siblingsFooter(key, siblings),
  ]);
}

/** @param {Proposal} proposal */
function proposalCard({ view, label, version, id, title, purpose, parentTitle, owns, evidence }) {
  const files = [...new Set([...(owns ?? []), ...(evidence?.files ?? [])])];
  return entry({
    key: `${view} ${id}`,
    heading: [
      titleLink(title, mapHref(view, id)),
      h("span.muted", t("under {parent}", { parent: parentTitle })),
      label && badge(label),
    ],
    body: [h("p.text", purpose), evidence && proposalEvidence({ ...evidence, files })],
    buttons: settleOneButtons(view, version, id),
  });
}

/** @param {string} key @param {Proposal[]} siblings */
function siblingsFooter(key, siblings) {
  const { view, version, parentTitle } = siblings[0];
  return h("div.box-footer", { key },
    h("span.muted.grow", t("These {count} under {parent}", { count: siblings.length, parent: parentTitle })),
    settleAllButtons(view, version, siblings.map((proposal) => proposal.id)),
  );
}

/** @param {ProposalEvidence} evidence */
export const proposalEvidence = ({ basis, reason, files }) =>
  [h("p.text", badge(word(basis)), " ", reason), pathList(files)];

/** @param {string} view @param {string} version @param {string} id */
export const settleOneButtons = (view, version, id) => [
  decisionButton(t("Reject"), version, () => settle(view, version, [id], "cancelled")),
  decisionButton(t("Accept"), version, () => settle(view, version, [id], "accepted"), primary),
];

/** @param {string} view @param {string} version @param {string[]} ids */
export const settleAllButtons = (view, version, ids) => [
  decisionButton(t("Reject all"), version, () => settle(view, version, ids, "cancelled")),
  decisionButton(t("Accept all"), version, () => settle(view, version, ids, "accepted"), primary),
];

/**
 * Settles proposals at the version that the person saw, so that nothing unread is accepted.
 * @param {string} view @param {string} shownVersion @param {string[]} ids @param {"accepted" | "cancelled"} outcome
 */
function settle(view, shownVersion, ids, outcome) {
  const fields = { proposal: outcome, isNew: false };
  return commit(view, shownVersion, ids.map((id) => ({ type: "update", id, fields })));
}
