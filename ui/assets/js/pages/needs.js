// The Needs you page: everything that waits for a human.
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { needs, needsCount, syncConflicts } from "../core/project.js";
import { href } from "../core/route.js";
import { archiveEntry, conflictEntries, proposalControls, proposalEntry, publicationEntry, syncConflictEntry } from "../parts/decisions.js";
import { taskEntry } from "../parts/task.js";
import { empty, loaded, page, section } from "../parts/widgets.js";

/** @param {string} title @param {number} count @param {Child} entries */
const group = (title, count, entries) => count > 0 && section(title, count, h("div.box", entries));

/** Proposals under one parent form a layer, which can be settled at once. @param {Proposal[]} proposals */
const layers = (proposals) => [...Map.groupBy(proposals, ({ view, parentId }) => `${view} ${parentId}`)].map(([key, layer]) => [
  layer.map(proposalEntry),
  layer.length > 1 && h("div.box-footer", { key }, h("span.muted.grow", t("These {count} under {parent}", { count: layer.length, parent: layer[0].parentTitle })),
    proposalControls(layer, t("Accept all"), t("Reject all"))),
]);

export const needsPage = () => page(t("Needs you"), null, loaded(needs(), ({ conflicts, reviews, archives, proposals, publications }) => (needsCount() ? [
  group(t("Conflicts"), conflicts.length + syncConflicts().length, [conflictEntries(conflicts), syncConflicts().length > 0 && syncConflictEntry(syncConflicts())]),
  group(t("Reviews"), reviews.length, reviews.map(taskEntry)),
  group(t("Ready to archive"), archives.length, archives.map(archiveEntry)),
  group(t("Proposals"), proposals.length, layers(proposals)),
  group(t("Publications"), publications.length, publications.map(publicationEntry)),
] : empty(t("Nothing needs you"), t("Proposals, reviews, archives and conflicts appear here as soon as an agent waits for you."),
  h("a.button", { href: href("changes") }, t("See what is under way"))))));
