// The Needs you page: everything that waits for a person. The kinds of card are listed in cards/index.js.
import { cardKinds, totalCount } from "../cards/index.js";
import { t } from "../core/i18n.js";
import { needs } from "../core/project.js";
import { href } from "../core/route.js";
import { linkButton } from "../parts/controls.js";
import { box, empty, loaded, page, section } from "../parts/layout.js";

/** @import { CardKind } from "../cards/index.js" */

export const needsPage = () => page(t("Needs you"), null, loaded(needs(), cardSections));

/** @param {Needs} waiting */
function cardSections(waiting) {
  const kinds = cardKinds(waiting).filter((kind) => kind.count > 0);
  if (!kinds.length) return nothingWaits();
  const byHeading = Map.groupBy(kinds, (kind) => kind.heading);
  return [...byHeading].map(([heading, sharing]) => cardSection(heading, sharing));
}

/** @param {string} heading @param {CardKind[]} kinds */
const cardSection = (heading, kinds) => section(heading, totalCount(kinds), box(kinds.map((kind) => kind.cards())));

const nothingWaits = () => empty(
  t("Nothing needs you"),
  t("Proposals, reviews, archives and conflicts appear here as soon as an agent waits for you."),
  linkButton(t("See what is under way"), href("changes")),
);
