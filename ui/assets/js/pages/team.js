// The Team page: who is doing what.
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { allSessions, allTasks, answersTo, inScope, isOver, sessions } from "../core/project.js";
import { query } from "../core/query.js";
import { href } from "../core/route.js";
import { taskEntry } from "../parts/task.js";
import { empty, loaded, note, page, section, termBadge, when } from "../parts/widgets.js";
import { presence } from "./sessions.js";

/** @param {Session} session @param {Task[]} tasks those not over */
function member(session, tasks) {
  const own = tasks.filter((task) => answersTo(session, task.sessionId) || (task.stage === "testing" && task.tester === session.label));
  const doing = own.find((task) => task.stage !== "queued")?.title ?? session.plan?.summary;
  /** @type {Change[]} */
  const changes = query("/api/board").data?.changes ?? [];
  const nearby = changes.filter((change) => change.home === session.worktree).map((change) => change.name).join(", ");
  return (session.live || own.length > 0) && h("a.change", { key: session.id, href: href("sessions", { id: session.id }) },
    h("div.row", presence(session), h("span.strong.grow.clip", session.label)),
    h("div.muted.clamp.grow", doing ?? (nearby ? t("In its worktree: {changes}", { changes: nearby }) : t("No assignment or plan"))), h("div.row", termBadge(session.role), h("span.grow"), when(session.seenAt)));
}

export const teamPage = () => page(t("Team"), h("a.button", { href: href("map", { panel: "work" }) }, t("Assign work")),
  loaded(allSessions(), () => loaded(allTasks(), (all) => {
    const tasks = all.filter(inScope), open = tasks.filter((task) => !isOver(task));
    const over = tasks.filter(isOver).sort((a, b) => b.updatedAt.localeCompare(a.updatedAt));
    /** @type {Feedback[]} */
    const feedback = (query("/api/review-feedback").data?.feedback ?? []).filter(inScope);
    if (!sessions().length) return empty(t("No Session yet"), t("Run `comet init`, then start Claude Code, Codex or Cursor in this project. Each conversation appears here."));
    return [
      h("div.tiles", sessions().map((session) => member(session, open))),
      section(t("Assignments"), open.length, open.length ? h("div.box", open.map(taskEntry)) : note(t("Nothing is assigned. Pick a bug or TODO on the map, and choose Assign."))),
      feedback.length > 0 && section(t("Your feedback"), feedback.length, h("div.box", feedback.map(({ taskId, reason, at }) =>
        h("div.line", h("span.grow.text", h("span.strong", tasks.find((task) => task.taskId === taskId)?.title), " ", reason), when(at))))),
      over.length > 0 && section(t("Recently finished"), null, h("div.box", over.slice(0, 20).map(taskEntry))),
    ];
  })));
