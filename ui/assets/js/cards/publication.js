// A Session's archived work, which a person publishes to Main.
import { post, url } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { href } from "../core/route.js";
import { decisionButton, primary } from "../parts/decision.js";
import { entry } from "../parts/layout.js";
import { note, pathList, termBadge, titleLink } from "../parts/text.js";
import { notify } from "../parts/toast.js";

/** @param {Publication} publication */
export function publicationCard({ view, label, status, summaries, unmerged }) {
  return entry({
    key: view,
    heading: [label && titleLink(label, href("sessions", { view })), termBadge(status)],
    body: [
      summaries?.map((summary) => h("p.text", summary)),
      !!unmerged?.length && [note(t("The main branch does not hold these yet:")), pathList(unmerged)],
    ],
    buttons: status === "ready" &&
      decisionButton(t("Publish to Main"), summaries?.join(), () => publish(view), primary),
  });
}

/** @param {string} view */
async function publish(view) {
  await post(url("/api/publish", { view }), {});
  notify(t("Published to Main."));
}
