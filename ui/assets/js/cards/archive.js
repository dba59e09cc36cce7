// A verified change, whose archive a person confirms.
import { get, post, url } from "../core/api.js";
import { t } from "../core/i18n.js";
import { href } from "../core/route.js";
import { linkButton, primaryButton } from "../parts/controls.js";
import { entry } from "../parts/layout.js";
import { gitBranch, note, titleLink } from "../parts/text.js";
import { notify } from "../parts/toast.js";

/** @param {Change} change */
export function archiveCard(change) {
  const run = change.runId;
  return entry({
    key: run ?? "",
    heading: [titleLink(change.name, href("changes", { run })), gitBranch(change.branch)],
    body: note(t("Verification passed, with {completed} of {total} tasks done.", change.progress)),
    buttons: [linkButton(t("Spec diff"), href("changes", { run, tab: "specs" })), confirmArchiveButton(change)],
  });
}

/** @param {Change} change @param {number} [stateVersion] the one on screen, if there is one */
export const confirmArchiveButton = (change, stateVersion) =>
  primaryButton(t("Confirm archive"), () => confirmArchive(change, stateVersion));

/** @param {Change} change @param {number} [stateVersion] */
async function confirmArchive({ runId, name }, stateVersion) {
  stateVersion ??= (await get(url("/api/change", { run: runId }))).stateVersion;
  await post("/api/change/confirm", { runId, stateVersion });
  notify(t("Confirmed. The agent can now archive {name}.", { name }));
}
