// A Session's archived work, which a person publishes to Main.
import { post, url } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { nameOfView } from "../core/project.js";
import { href } from "../core/route.js";
import { decisionButton, decisionDialogButton, primary } from "../parts/decision.js";
import { facts } from "../parts/layout.js";
import { sessionTag } from "../parts/session.js";
import { note, pathList, termBadge, titleLink } from "../parts/text.js";
import { notify } from "../parts/toast.js";

/** @param {Publication} publication @param {string} digest @returns {CardFace} */
export function publicationCard({ view, label, status, summaries, unmerged, diff }, digest) {
  const edits = diff?.map(({ type, title }) => h("div", termBadge(type), " ", title));
  const [first = t("Publication"), ...others] = summaries ?? [];
  return {
    heading: [titleLink(first, href("sessions", { view })), termBadge(status), sessionTag(nameOfView(view, label))],
    body: [
      others.map((summary) => h("p.text", summary)),
      facts([[t("Not merged yet"), pathList(unmerged)], [t("On the map"), edits]]),
    ],
    buttons: status === "ready" && [
      !!diff?.length && discardButton(view, digest),
      decisionButton(t("Publish to Main"), digest, () => publish(view, digest), primary),
    ],
  };
}

/** @param {string} view @param {string} digest */
const discardButton = (view, digest) => decisionDialogButton(t("Discard its edits"), digest, {
  body: () => note(t("Its map becomes Main again. Its code, and the bugs and TODOs that are in Main, stay.")),
  submit: () => post(url("/api/discard", { view }), { digest }),
});

/** @param {string} view @param {string} digest */
async function publish(view, digest) {
  await post(url("/api/publish", { view }), { digest });
  notify(t("Published to Main."));
}
