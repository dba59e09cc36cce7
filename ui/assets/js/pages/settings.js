// The Settings page.
import { post } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { pref, setPref } from "../core/prefs.js";
import { overview } from "../core/project.js";
import { plain } from "../core/words.js";
import { syncConflictEntry } from "../parts/decisions.js";
import { ask, choice } from "../parts/dialog.js";
import { draftList } from "../parts/unsaved.js";
import { badge, button, facts, loaded, note, page, prose, section, select, when } from "../parts/widgets.js";
import { importSection } from "./import.js";

export const settingsPage = () => page(t("Settings"), null,
  section(t("Appearance"), null, facts([
    [t("Theme"), select(t("Theme"), pref("theme"), [["system", t("As the system")], ["light", t("Light")], ["dark", t("Dark")]], (theme) => setPref("theme", theme))],
    [t("Language"), select(t("Language"), pref("language"), [["", t("Automatic")], ["en", "English"], ["zh", "中文"]], (language) => setPref("language", language))],
  ])),
  loaded(overview(), (project) => [
    section(t("Sync and recovery"), null, facts([[t("Sync"), syncView(project.sync)], [t("Journal"), journalView(project)], [t("Drafts"), draftList()]])),
    importSection(),
    section(t("Project"), null, facts([
      [t("Folder"), h("code", project.root)], [t("Main branch"), project.main && h("code", project.main.branch)],
      [t("Write gate"), h("code", project.guard)], [t("Approval"), h("code", project.approval)], [t("Version"), project.version],
    ]), note(t("The write gate and approval are set in `.comet/config.yaml`."))),
  ]));

/** @param {Sync | null} sync */
const syncView = (sync) => (sync?.configured ? h("div.stack",
  h("div.row.wrap", h("code", sync.remote), sync.confirmed ? badge(t("Confirmed"), "good") : badge(t("Not confirmed"), "warn"), when(sync.syncedAt ?? ""), button(t("Sync now"), () => post("/api/sync", {}))),
  !!sync.error && h("div.callout", { "data-tone": "bad" }, h("div.text", prose(plain(sync.error)))),
  !!sync.conflicts?.length && h("div.box", syncConflictEntry(sync.conflicts)))
  : note(t("Off. To share Main between clones through a Git remote, see `comet sync --help`.")));

/** @param {Overview} project */
function journalView({ recovery, mainVersion }) {
  if (!recovery) return note(t("Accepting writes."));
  const title = t("Keep the map and recover the journal");
  return h("div.callout", { "data-tone": "bad" }, h("div.text", prose(plain(recovery))), h("div.controls", button(title, () => ask({
    title, confirm: t("Recover"), danger: true,
    body: () => [note(t("The map stays as it is, and the damaged journal is backed up. Agents are told that part of the history is missing.")),
      choice(t("I accept the gap in the history"), { required: true })],
    submit: () => post("/api/recover", { baseVersion: mainVersion, acceptJournalGap: true }),
  }))));
}
