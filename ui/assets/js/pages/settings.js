// The Settings page.
import { post } from "../core/api.js";
import { h } from "../core/dom.js";
import { asText } from "../core/format.js";
import { t } from "../core/i18n.js";
import { pref, setPref } from "../core/prefs.js";
import { overview } from "../core/project.js";
import { button, choice, controls, select } from "../parts/controls.js";
import { ask } from "../parts/dialog.js";
import { importSection } from "../parts/import.js";
import { callout, facts, loaded, page, section } from "../parts/layout.js";
import { note, prose } from "../parts/text.js";
import { draftList } from "../parts/unsaved.js";
import { syncView } from "../settings/sync.js";

export const settingsPage = () => page(t("Settings"), null,
  appearanceSection(),
  loaded(overview(), (project) => [recoverySection(project), importSection(), projectSection(project)]),
);

function appearanceSection() {
  /** @type {SelectOption[]} */
  const themes = [["system", t("As the system")], ["light", t("Light")], ["dark", t("Dark")]];
  /** @type {SelectOption[]} */
  const languages = [["", t("Automatic")], ["en", "English"], ["zh", "中文"]];
  return section(t("Appearance"), null, facts([
    [t("Theme"), select(t("Theme"), pref("theme"), themes, (theme) => setPref("theme", theme))],
    [t("Language"), select(t("Language"), pref("language"), languages, (tag) => setPref("language", tag))],
  ]));
}

/** @param {Overview} project */
function recoverySection(project) {
  return section(t("Sync and recovery"), null, facts([
    [t("Sync"), syncView(project.sync)],
    [t("Journal"), journalHealth(project)],
    [t("Drafts"), draftList()],
  ]));
}

/** @param {unknown} failure */
const failureText = (failure) => h("div.text", prose(asText(failure)));

/** @param {Overview} project */
function journalHealth({ recovery, mainVersion }) {
  if (!recovery) return note(t("Accepting writes."));
  const recover = button(t("Keep the map and recover the journal"), () => askToRecover(mainVersion));
  return callout("bad", failureText(recovery), controls(recover));
}

/** @param {string} mainVersion */
function askToRecover(mainVersion) {
  const consequences = t(
    "The map stays as it is, and the damaged journal is backed up. Agents are told that part of the history is missing.",
  );
  ask({
    title: t("Keep the map and recover the journal"),
    confirm: t("Recover"),
    danger: true,
    body: () => [note(consequences), choice(t("I accept the gap in the history"), { required: true })],
    submit: () => post("/api/recover", { baseVersion: mainVersion, acceptJournalGap: true }),
  });
}

/** @param {Overview} project */
function projectSection({ root, main, guard, approval, version }) {
  return section(t("Project"), null,
    facts([
      [t("Folder"), h("code", root)],
      [t("Main branch"), main && h("code", main.branch)],
      [t("Write gate"), h("code", guard)],
      [t("Approval"), h("code", approval)],
      [t("Version"), version],
    ]),
    note(t("The write gate and approval are set in `.comet/config.yaml`.")),
  );
}
