// What waits for a human, each with the controls that settle it.
import { get, post, postOnce, url } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { href, nodeHref } from "../core/route.js";
import { word } from "../core/words.js";
import { compare } from "./compare.js";
import { notify } from "./toast.js";
import { badge, branch, button, note, paths, primary, termBadge } from "./widgets.js";

/** @param {string} key @param {Child} heading @param {Child} controls @param {...Child} body */
export const entry = (key, heading, controls, ...body) =>
  h("article.entry", { key }, h("div.entry-main", h("div.entry-heading", heading), body), h("div.controls", controls));

/**
 * Settles proposals at the version that the human saw, so that nothing unread is accepted.
 * @param {string} view @param {string} baseVersion @param {string[]} ids @param {"accepted" | "cancelled"} proposal
 */
export const settleProposals = (view, baseVersion, ids, proposal) =>
  postOnce(url("/api/commit", { view }), { baseVersion, operations: ids.map((id) => ({ type: "update", id, fields: { proposal, isNew: false } })) });

/** @param {Evidence | null | undefined} evidence */
export const evidenceView = (evidence) => evidence && [h("p.text", badge(word(evidence.basis)), " ", evidence.reason), paths(evidence.files)];

/** @param {Proposal[]} proposals of one view @param {string} accept @param {string} reject */
export function proposalControls(proposals, accept, reject) {
  const [{ view, version }] = proposals, ids = proposals.map((proposal) => proposal.id);
  return [button(reject, () => settleProposals(view, version, ids, "cancelled")), primary(accept, () => settleProposals(view, version, ids, "accepted"))];
}

/** @param {Proposal} proposal */
export const proposalEntry = (proposal) => entry(`${proposal.view} ${proposal.id}`,
  [h("a.strong", { href: nodeHref(proposal.view, proposal.id) }, proposal.title), h("span.muted", t("under {parent}", { parent: proposal.parentTitle })), proposal.label && badge(proposal.label)],
  proposalControls([proposal], t("Accept"), t("Reject")),
  h("p.text", proposal.purpose), evidenceView(proposal.evidence && { ...proposal.evidence, files: [...new Set([...proposal.owns ?? [], ...proposal.evidence.files])] }));

/** @param {Change} change @param {number} [stateVersion] the one on screen, if there is one */
export const confirmArchive = (change, stateVersion) => primary(t("Confirm archive"), async () => {
  await post("/api/change/confirm", { runId: change.runId, stateVersion: stateVersion ?? (await get(url("/api/change", { run: change.runId }))).stateVersion });
  notify(t("Confirmed. The agent can now archive {name}.", { name: change.name }));
});

/** @param {Change} change */
export const archiveEntry = (change) => entry(change.runId ?? "",
  [h("a.strong", { href: href("changes", { run: change.runId }) }, change.name), branch(change.branch)],
  [h("a.button", { href: href("changes", { run: change.runId, tab: "specs" }) }, t("Spec diff")), confirmArchive(change)],
  note(t("Verification passed, with {completed} of {total} tasks done.", change.progress)));

/** @param {Publication} publication */
export const publicationEntry = ({ view, label, status, summaries, unmerged }) => entry(view,
  [label && h("a.strong", { href: href("sessions", { view }) }, label), termBadge(status)],
  status === "ready" && primary(t("Publish to Main"), async () => {
    await post(url("/api/publish", { view }), {});
    notify(t("Published to Main."));
  }),
  summaries?.map((summary) => h("p.text", summary)), !!unmerged?.length && [note(t("The main branch does not hold these yet:")), paths(unmerged)]);

/** The server settles all of a node's conflicts together, so they show together. @param {Conflict[]} conflicts */
export const conflictEntries = (conflicts) => [...Map.groupBy(conflicts, ({ view, nodeId }) => `${view} ${nodeId}`)].map(([key, fields]) => {
  const [{ view, nodeId, title, label }] = fields;
  const take = (/** @type {string} */ side) => () => post(url("/api/resolve", { view }), { take: side, nodes: [nodeId] });
  return entry(key, [h("a.strong", { href: nodeHref(view, nodeId) }, title), label && badge(label)],
    [button(t("Keep Main's"), take("main")), button(t("Keep the Session's"), take("session"))],
    fields.map(({ field, main, session }) => [h("p.muted", word(field)), compare([t("Main"), main], [t("Session"), session])]));
});

/** @param {NonNullable<Sync["conflicts"]>} conflicts */
export const syncConflictEntry = (conflicts) => entry("sync", h("span.strong", t("Main differs from the remote")),
  [button(t("Keep local"), () => post("/api/sync", { take: "local" })), button(t("Take remote"), () => post("/api/sync", { take: "remote" }))],
  conflicts.map(({ title, field, local, remote }) => [h("p.muted", `${title} · ${word(field)}`), compare([t("Local"), local], [t("Remote"), remote])]));
