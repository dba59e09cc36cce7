// An assignment: where it stands, what came of it, and what a person can do about it.
import { post } from "../core/api.js";
import { h } from "../core/dom.js";
import { asText } from "../core/format.js";
import { t } from "../core/i18n.js";
import { nameOfSession } from "../core/project.js";
import { mapHref } from "../core/route.js";
import { cloneFacts } from "../parts/clones.js";
import { labelled } from "../parts/controls.js";
import { decisionButton, decisionDialogButton, primary } from "../parts/decision.js";
import { icon } from "../parts/icons.js";
import { facts } from "../parts/layout.js";
import { sessionTag } from "../parts/session.js";
import { aside, pathList, termBadge, timeAgo, titleLink } from "../parts/text.js";
import { notify } from "../parts/toast.js";

/** @param {Assignment} assignment @returns {CardFace} */
export function assignmentCard(assignment) {
  const hasResult = ["finished", "awaiting-merge"].includes(assignment.stage);
  return {
    heading: heading(assignment),
    body: [assignment.summary && h("p.text", assignment.summary), details(assignment)],
    buttons: [
      assignment.controls.toReversed().map((action) => controlButton(assignment, action)),
      hasResult && reviewButtons(assignment),
    ],
  };
}

/** @param {Assignment} assignment */
const heading = ({ kind, title, nodeId, stage, outcome, sessionId, label, clone, updatedAt }) => [
  icon(kind === "bug" ? "bug" : "todo"),
  titleLink(title, mapHref("main", nodeId)),
  termBadge(stage === "finished" && outcome && outcome !== "success" ? outcome : stage),
  sessionTag(clone ? label : nameOfSession(sessionId, label)),
  timeAgo(updatedAt),
];

/** @param {Assignment} assignment */
function details(assignment) {
  const { brief, plan, handoff, tester, verdict, feedback, delivery } = assignment;
  const notWoken = t("The agent's host may not have been woken. It will find the task in its inbox.");
  return facts([
    [t("Brief"), brief && h("div.text", brief)],
    [t("Plan"), plan && planView(plan)],
    [t("To test"), handoff && handoffView(handoff, verdict)],
    [t("Tester"), (tester || verdict) && [tester, " ", verdict && verdictView(verdict)]],
    [t("Feedback"), feedback && h("div.text", feedback)],
    [t("Delivery"), delivery === "uncertain" && notWoken],
    ...cloneFacts(assignment),
  ]);
}

/** @param {AssignmentPlan} plan */
const planView = ({ steps, paths }) => [h("ol", steps.map((step) => h("li", asText(step)))), pathList(paths)];

/** @param {Handoff} handoff @param {TesterVerdict | null} verdict */
const handoffView = ({ ciTodo, commit }, verdict) => [
  ciTodo.items.map((item) => testItemLine(item, verdict)),
  h("code", commit.slice(0, 10)),
];

/**
 * One thing to test, with what the Tester found.
 * @param {TestItem} item @param {TesterVerdict | null} verdict
 */
function testItemLine(item, verdict) {
  const found = verdict?.checks?.find(({ id }) => id === item.id);
  return h("div.text",
    found?.status && [termBadge(found.status), " "],
    item.description,
    found?.evidence && aside(found.evidence),
  );
}

/** @param {TesterVerdict} verdict */
const verdictView = ({ verdict, summary }) => [termBadge(verdict), h("div.text", summary)];

/** @param {Assignment} assignment @param {string} action one of its `controls` */
function controlButton(assignment, action) {
  const { taskId, title, resultVersion, digest } = assignment;
  /** @param {string} [reason] */
  const send = (reason) => post("/api/task-control", { taskId, action, reason, resultVersion, digest });
  /** @param {string} label @param {Props} [props] */
  const atOnce = (label, props) => decisionButton(label, `${action} ${digest}`, () => send(), props);
  /** @param {string} label */
  const afterAsking = (label) =>
    decisionDialogButton(label, digest, { body: () => h("p.text", title), submit: () => send() });
  const whatElse = t("What else should change? This replaces the feedback so far.");
  switch (action) {
    case "approve-plan": return atOnce(t("Approve plan"), primary);
    case "reject-plan": return withReason(t("Reject plan"), assignment, send);
    case "rework": return withReason(t("Send back for rework"), assignment, send, whatElse);
    case "retest": return afterAsking(t("Let another Tester take it"));
    case "resume": return atOnce(t("Resume"), primary);
    case "complete": return atOnce(t("Close task"));
    case "cancel": return afterAsking(t("Cancel task"));
    case "force-cancel": return afterAsking(t("Cancel without waiting"));
    default: return atOnce(action);
  }
}

/** @param {Assignment} assignment */
function reviewButtons(assignment) {
  const approve = async () => {
    await review(assignment, "approved");
    notify(t("Approved. The summary is now a memory in Main."));
  };
  return [
    withReason(t("Reject"), assignment, (reason) => review(assignment, "rejected", reason)),
    assignment.outcome === "success" && decisionButton(t("Approve"), assignment.digest, approve, primary),
  ];
}

/** @param {Assignment} assignment @param {"approved" | "rejected"} decision @param {string} [reason] */
function review({ sessionId, taskId, resultVersion, digest, nodeId, itemId, kind }, decision, reason) {
  const result = { sessionId, taskId, resultVersion, digest, nodeId, itemId, kind };
  return post("/api/task-review?view=main", { operationId: crypto.randomUUID(), ...result, decision, reason });
}

/**
 * The reasons that are typed and not sent, by assignment. They outlast a dialog whose decision is refused.
 * @type {Map<string, string>}
 */
const unsentReasons = new Map();

/**
 * @param {string} label @param {Assignment} assignment @param {(reason?: string) => Promise<unknown>} send
 * @param {string} [optionalQuestion] asks for a reason that may be left out
 */
function withReason(label, { taskId, title, digest }, send, optionalQuestion) {
  const question = optionalQuestion ?? t("What should change? The agent will read this.");
  const reason = () => unsentReasons.get(taskId) ?? "";
  /** @param {FieldEvent} event */
  const oninput = ({ target }) => unsentReasons.set(taskId, target.value);
  return decisionDialogButton(label, digest, {
    body: () => [
      h("p.text", title),
      labelled(question, h("textarea", { rows: 4, required: !optionalQuestion, value: reason(), oninput })),
    ],
    submit: async () => {
      await send(reason().trim() || undefined);
      unsentReasons.delete(taskId);
    },
  });
}
