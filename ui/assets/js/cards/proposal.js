// A node that an agent proposes, which a person accepts or rejects.
import { commit, post, url } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { nameOfView } from "../core/project.js";
import { mapHref } from "../core/route.js";
import { word } from "../core/terms.js";
import { decisionButton, primary } from "../parts/decision.js";
import { sessionTag } from "../parts/session.js";
import { badge, pathList, titleLink } from "../parts/text.js";
import { notify } from "../parts/toast.js";

/** @typedef {(outcome: "accepted" | "cancelled") => Promise<unknown>} Settle */

/** @param {Proposal} proposal @returns {CardFace} */
export function proposalCard(proposal) {
  const { view, label, digest, id, title, purpose, parentTitle, owns, evidence } = proposal;
  const files = [...new Set([...(owns ?? []), ...(evidence?.files ?? [])])];
  return {
    heading: [
      titleLink(title, mapHref(view, id)),
      h("span.muted", t("under {parent}", { parent: parentTitle })),
      label && sessionTag(nameOfView(view, label)),
    ],
    body: [h("p.text", purpose), evidence && proposalEvidence({ ...evidence, files })],
    buttons: buttonsForOne(digest, asShown([proposal])),
  };
}

/** @param {Proposal[]} siblings */
export function siblingsFooter(siblings) {
  const { view, parentId, parentTitle } = siblings[0];
  return h("div.box-footer", { key: `${view} ${parentId}` },
    h("span.muted.grow", t("These {count} under {parent}", { count: siblings.length, parent: parentTitle })),
    buttonsForAll(siblings.map((proposal) => proposal.digest).join(), asShown(siblings)),
  );
}

/** @param {ProposalEvidence} evidence */
export const proposalEvidence = ({ basis, reason, files }) =>
  [h("p.text", badge(word(basis)), " ", reason), pathList(files)];

/** @param {string} view @param {string} version @param {string} id */
export const settleOneButtons = (view, version, id) => buttonsForOne(version, atVersion(view, version, [id]));

/** @param {string} view @param {string} version @param {string[]} ids */
export const settleAllButtons = (view, version, ids) => buttonsForAll(version, atVersion(view, version, ids));

/** @param {string} shown @param {Settle} settle */
const buttonsForOne = (shown, settle) => [
  decisionButton(t("Reject"), shown, () => settle("cancelled")),
  decisionButton(t("Accept"), shown, () => settle("accepted"), primary),
];

/** @param {string} shown @param {Settle} settle */
const buttonsForAll = (shown, settle) => [
  decisionButton(t("Reject all"), shown, () => settle("cancelled")),
  decisionButton(t("Accept all"), shown, () => settle("accepted")),
];

/** @param {Proposal[]} shown of one map @returns {Settle} */
const asShown = (shown) => async (outcome) => {
  const { view } = shown[0];
  const proposals = shown.map(({ id, digest }) => ({ id, digest }));
  await post(url("/api/proposals", { view }), { outcome, proposals });
  sayWhere(view, outcome);
};

/**
 * The inspector shows the map around the proposals too, so there the whole map must be as it was seen.
 * @param {string} view @param {string} version @param {string[]} ids @returns {Settle}
 */
const atVersion = (view, version, ids) => async (outcome) => {
  const fields = { proposal: outcome, isNew: false };
  await commit(view, version, ids.map((id) => ({ type: "update", id, fields })));
  sayWhere(view, outcome);
};

/** @param {string} view @param {string} outcome */
function sayWhere(view, outcome) {
  if (outcome !== "accepted") return;
  const name = nameOfView(view);
  notify(view === "main"
    ? t("Accepted into Main.")
    : t("Accepted into the map of {name}. It reaches Main when that work is published.", { name }));
}
