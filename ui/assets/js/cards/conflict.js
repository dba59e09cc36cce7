// A field that two maps have changed differently: a Session's and Main, or Main and the remote's.
import { post, url } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { nameOfView } from "../core/project.js";
import { mapHref } from "../core/route.js";
import { word } from "../core/terms.js";
import { compareField } from "../parts/compare.js";
import { choice } from "../parts/controls.js";
import { decisionButton } from "../parts/decision.js";
import { sessionTag } from "../parts/session.js";
import { titleLink } from "../parts/text.js";

/** @param {Conflict[]} conflicts those of one node, which are settled together @param {string} digest */
export function conflictCard(conflicts, digest) {
  const { view, nodeId, title, label } = conflicts[0];
  return disputeCard({
    key: `${view} ${nodeId}`,
    digest,
    heading: [titleLink(title, mapHref(view, nodeId)), sessionTag(nameOfView(view, label))],
    sides: [["main", t("Keep Main's")], ["session", t("Keep the Session's")]],
    fields: conflicts.map(({ field, main, session }) =>
      ({ nodeId, field, view: compareWithMain(field, main, session) })),
    settle: (decision) => post(url("/api/resolve", { view }), { ...decision, nodes: [nodeId] }),
  });
}

/** @param {string} field @param {Value} inMain @param {Value} inSession */
export const compareWithMain = (field, inMain, inSession) =>
  compareField(word(field), [t("Main"), inMain], [t("Session"), inSession]);

/**
 * A sync settles all its conflicts at once, so they share a card.
 * @param {SyncConflict[]} conflicts @param {string} digest
 */
export const syncConflictCard = (conflicts, digest) => disputeCard({
  key: "sync",
  digest,
  heading: h("span.strong", t("Main differs from the remote")),
  sides: [["local", t("Keep local")], ["remote", t("Take remote")]],
  fields: conflicts.map((conflict) => ({ ...conflict, view: compareWithRemote(conflict) })),
  settle: (decision) => post("/api/sync", decision),
});

/** @param {SyncConflict} conflict */
const compareWithRemote = ({ title, field, local, remote }) =>
  compareField(`${title} · ${word(field)}`, [t("Local"), local], [t("Remote"), remote]);

/** @typedef {{ nodeId: string, field: string, view: Child }} DisputedField */

/**
 * @typedef {object} Dispute
 * @property {string} key
 * @property {string} digest
 * @property {Child} heading
 * @property {SelectOption[]} sides
 * @property {DisputedField[]} fields
 * @property {(decision: { take: string, except: object[], digest: string }) => Promise<unknown>} settle
 */

/**
 * The side that is chosen for each field. A choice lasts as long as the digest that it was made under.
 * @type {Map<string, string>}
 */
const choices = new Map();

/** @param {DisputedField} disputed */
const shapesTheTree = ({ field }) => field === "(node)" || field === "parentId";

/**
 * Moves and deletions share one choice, since a mix of both sides' need not be a tree.
 * @param {Dispute} dispute @param {DisputedField} disputed
 */
const choiceName = ({ key, digest }, disputed) =>
  [key, digest, shapesTheTree(disputed) ? "" : `${disputed.nodeId} ${disputed.field}`].join(" ");

/** @param {Dispute} dispute @returns {CardFace} */
function disputeCard(dispute) {
  const { digest, heading, sides, fields, settle } = dispute;
  const canMix = new Set(fields.map((field) => choiceName(dispute, field))).size > 1;
  const isChosen = fields.every((field) => choices.has(choiceName(dispute, field)));
  /** @param {SelectOption} side */
  const wholeSideButton = ([take, label]) => {
    const overrulesAChoice = fields.some((field) => (choices.get(choiceName(dispute, field)) ?? take) !== take);
    return decisionButton(label, digest, () => settle({ take, except: [], digest }), { disabled: overrulesAChoice });
  };
  return {
    heading,
    body: fields.map((field) => [field.view, canMix && sideChoice(dispute, field)]),
    buttons: [
      sides.map(wholeSideButton),
      canMix && decisionButton(t("Keep as chosen"), digest, () => settleAsChosen(dispute), { disabled: !isChosen }),
    ],
  };
}

/** @param {Dispute} dispute @param {DisputedField} field */
function sideChoice(dispute, field) {
  const name = choiceName(dispute, field);
  const group = `${name} ${field.nodeId} ${field.field}`;
  return h("div.sides", dispute.sides.map(([side, label]) => choice(label, {
    type: "radio",
    name: group,
    checked: choices.get(name) === side,
    onchange: () => choices.set(name, side),
  })));
}

/** @param {Dispute} dispute */
function settleAsChosen(dispute) {
  const { digest, fields, settle } = dispute;
  /** @param {DisputedField} field */
  const sideOf = (field) => choices.get(choiceName(dispute, field)) ?? "";
  const take = sideOf(fields.find(shapesTheTree) ?? fields[0]);
  const others = fields.filter((field) => sideOf(field) !== take);
  return settle({ take, except: others.map(({ nodeId, field }) => ({ nodeId, field })), digest });
}
