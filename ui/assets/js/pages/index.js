// The pages, in the order of the navigation. "g" and then a page's key goes there.
import { t } from "../core/i18n.js";
import { changesPage } from "./changes.js";
import { journalPage } from "./journal.js";
import { mapPage } from "./map.js";
import { needsPage } from "./needs.js";
import { sessionsPage } from "./sessions.js";
import { settingsPage } from "./settings.js";
import { sqlPage } from "./sql.js";
import { teamPage } from "./team.js";

/** @import { IconName } from "../parts/icons.js" */

/** @typedef {{ name: IconName, title: string, key: string, view: () => Child }} Page */

/** @returns {Page[]} */
export const pages = () => [
  { name: "needs", title: t("Needs you"), key: "n", view: needsPage },
  { name: "changes", title: t("Changes"), key: "c", view: changesPage },
  { name: "map", title: t("Map"), key: "m", view: mapPage },
  { name: "sessions", title: t("Sessions"), key: "s", view: sessionsPage },
  { name: "team", title: t("Team"), key: "t", view: teamPage },
  { name: "journal", title: t("Journal"), key: "j", view: journalPage },
  { name: "sql", title: t("SQL"), key: "q", view: sqlPage },
  { name: "settings", title: t("Settings"), key: ",", view: settingsPage },
];
