// The Needs you page: everything that waits for a person.
import { cardRows, headingOf } from "../cards/index.js";
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { allCards, visibleCards, waitingCards } from "../core/project.js";
import { href } from "../core/route.js";
import { linkButton } from "../parts/controls.js";
import { box, empty, loaded, page, section } from "../parts/layout.js";

export const needsPage = () => page(t("Needs you"), null, loaded(allCards(), () => [sections(), dismissedCards()]));

function sections() {
  const waiting = waitingCards();
  if (!waiting.length) return nothingWaits();
  const byHeading = Map.groupBy(waiting, headingOf);
  return [...byHeading].map(([heading, cards]) => section(heading, cards.length, box(cardRows(cards))));
}

function dismissedCards() {
  const dismissed = visibleCards().filter((card) => card.dismissed);
  if (!dismissed.length) return null;
  const summary = h("summary.muted", t("Dismissed: {count}", { count: dismissed.length }));
  return h("details.dismissed", summary, box(cardRows(dismissed)));
}

const nothingWaits = () => empty(
  t("Nothing needs you"),
  t("Proposals, reviews, archives and conflicts appear here as soon as an agent waits for you."),
  linkButton(t("See what is under way"), href("changes")),
);
