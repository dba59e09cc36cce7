// A change's Overview tab: its tasks, guard, evidence and configuration.
import { h } from "../core/dom.js";
import { asText } from "../core/format.js";
import { t } from "../core/i18n.js";
import { tintedIcon } from "../parts/icons.js";
import { box, boxOrNote, facts, section } from "../parts/layout.js";
import { markdownLine, note } from "../parts/text.js";
import { evidenceSection } from "./checks.js";
import { issueRow } from "./wording.js";

const maxListedTasks = 500;

/** @param {ChangeDetails} details */
export const overviewTab = (details) => [
  tasksSection(details.tasks, details.summary.progress),
  !!details.guard?.total && details.summary.status === "active" && guardSection(details.guard),
  evidenceSection(details),
  configurationView(details.configuration ?? {}),
];

/** @param {Task[]} tasks @param {Change["progress"]} progress */
function tasksSection(tasks, { completed, total }) {
  const rows = tasks.slice(0, maxListedTasks).map(taskRow);
  const unlisted = tasks.length - rows.length;
  return section(t("Tasks"), tasks.length ? `${completed}/${total}` : null,
    boxOrNote(rows, t("No tasks yet. They come from the checkboxes in `tasks.md`.")),
    unlisted > 0 && note(t("{count} more are in `tasks.md`.", { count: unlisted })),
  );
}

/** @param {Task} task */
function taskRow({ text, completed }) {
  const mark = completed
    ? tintedIcon("check", "good", { role: "img", "aria-label": t("Done") })
    : tintedIcon("circle", "plain", { role: "img", "aria-label": t("Pending") });
  return h("div.line", { "data-closed": completed }, mark, h("span.text", markdownLine(text)));
}

/** @param {Guard} guard */
function guardSection({ passed, total, issues }) {
  const allPass = h("div.line", tintedIcon("check", "good"), t("All conditions of this phase are met."));
  return section(t("Guard"), `${passed}/${total}`, box(issues?.length ? issues.map(issueRow) : allPass));
}

/** @param {Record<string, unknown>} configuration */
function configurationView(configuration) {
  const settings = facts(Object.entries(configuration).map(([name, value]) => [name, asText(value)]));
  return h("details", h("summary", t("Configuration")), settings);
}
