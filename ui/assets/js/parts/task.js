// An assignment: where it stands, what came of it, and what a human can do about it.
import { post, postOnce } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { nodeHref } from "../core/route.js";
import { plain } from "../core/words.js";
import { entry } from "./decisions.js";
import { ask, labelled } from "./dialog.js";
import { icon } from "./icons.js";
import { notify } from "./toast.js";
import { badge, button, facts, paths, primary, termBadge, when } from "./widgets.js";

/** @param {string} title @param {(reason: string) => Promise<unknown>} send */
const askWhy = (title, send) => ask({
  title, confirm: title, danger: true,
  body: () => labelled(t("What should change? The agent will read this."), h("textarea", { name: "reason", rows: 4, required: true })),
  submit: (form) => send(String(form.get("reason"))),
});

/** @param {Task} task */
function reviewControls({ sessionId, taskId, resultVersion, nodeId, itemId, kind, outcome }) {
  const review = (/** @type {object} */ decision) => postOnce("/api/task-review?view=main", { sessionId, taskId, resultVersion, nodeId, itemId, kind, ...decision });
  return [
    button([icon("close"), t("Reject")], () => askWhy(t("Reject"), (reason) => review({ decision: "rejected", reason }))),
    outcome === "success" && primary([icon("check"), t("Approve")], async () => {
      await review({ decision: "approved" });
      notify(t("Approved. The summary is now a memory in Main."));
    }),
  ];
}

/** @param {Task} task @param {string} action */
function control({ taskId, title }, action) {
  const send = (/** @type {string | undefined} */ reason) => post("/api/task-control", { taskId, action, reason });
  /** @type {Record<string, string>} */
  const labels = {
    "approve-plan": t("Approve plan"), "reject-plan": t("Reject plan"), rework: t("Send back for rework"),
    "force-cancel": t("Cancel without waiting"), resume: t("Resume"), cancel: t("Cancel task"), complete: t("Close task"),
  };
  const label = labels[action] ?? action;
  if (action === "reject-plan") return button(label, () => askWhy(label, send));
  if (action.endsWith("cancel")) return button(label, () => ask({ title: `${label}?`, confirm: label, danger: true, body: () => h("p.text", title), submit: () => send(undefined) }));
  return (action === "approve-plan" ? primary : button)(label, () => send(undefined), { key: action });
}

/** One thing to test, with what the Tester found. @param {Check} check @param {Task["verdict"]} verdict */
function checkLine({ id, description }, verdict) {
  const found = verdict?.checks?.find((check) => check.id === id);
  return h("div.text", found?.status && [termBadge(found.status), " "], description, found?.evidence && h("span.muted", " · ", found.evidence));
}

/** @param {Task} task */
export function taskEntry(task) {
  const { plan, handoff, verdict } = task;
  const reviewable = ["finished", "awaiting-merge"].includes(task.stage);
  return entry(task.taskId,
    [icon(task.kind === "bug" ? "bug" : "todo"), h("a.strong", { href: nodeHref("main", task.nodeId) }, task.title), termBadge(task.stage),
      !!task.outcome && task.outcome !== "success" && termBadge(task.outcome), badge(task.label), when(task.updatedAt)],
    [task.controls.map((action) => control(task, action)), reviewable && reviewControls(task)],
    task.summary && h("p.text", task.summary),
    facts([
      [t("Brief"), task.brief && h("div.text", task.brief)],
      [t("Plan"), plan && [h("ol", plan.steps.map((step) => h("li", plain(step)))), paths(plan.paths)]],
      [t("To test"), handoff && [handoff.ciTodo.items.map((check) => checkLine(check, verdict)), h("code", handoff.commit.slice(0, 10))]],
      [t("Tester"), (task.tester || verdict) && [task.tester, " ", verdict && [termBadge(verdict.verdict), h("div.text", verdict.summary)]]],
      [t("Feedback"), task.feedback && h("div.text", task.feedback)],
      [t("Delivery"), task.delivery === "uncertain" && t("The agent's host may not have been woken. It will find the task in its inbox.")],
    ]));
}
