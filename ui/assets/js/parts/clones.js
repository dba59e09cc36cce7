// What the pages say of other clones: their Sessions, and whether this one's travel.
import { post } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { allAssignments, answersTo, isOver, remoteSessions } from "../core/project.js";
import { word } from "../core/terms.js";
import { button, labelled } from "./controls.js";
import { ask } from "./dialog.js";
import { box, callout, section } from "./layout.js";
import { presence } from "./session.js";
import { aside, dot, note, termBadge, timeAgo } from "./text.js";

/** The Sessions of other clones, each with its work. */
export function clonesSection() {
  const sessions = remoteSessions().filter((session) => session.live || workOf(session).length);
  return sessions.length > 0 && section(t("In other clones"), sessions.length, box(sessions.map(remoteRow)));
}

/** @param {RemoteSession} session */
function workOf(session) {
  const open = (allAssignments().data ?? []).filter((assignment) => !isOver(assignment));
  return open.filter(({ clone, sessionId, stage, tester }) =>
    (clone === session.clone && answersTo(session, sessionId)) || (stage === "testing" && tester === session.label));
}

/** @param {RemoteSession} session */
function remoteRow(session) {
  const { lineage, label, role, live, heardAt } = session;
  const work = workOf(session).map(({ title, stage }) => h("div.clip", title, aside(word(stage))));
  return h("div.line.remote-session", { key: lineage },
    dot(...presence({ live, seenAt: heardAt })),
    h("div.grow", h("div.strong.text", label), work),
    role !== "executor" && termBadge(role),
    h("span.muted", t("Last heard from"), " ", timeAgo(heardAt)),
  );
}

/**
 * The rows of an assignment's facts that come from other clones.
 * @param {Assignment} assignment @returns {[string, Child][]}
 */
export const cloneFacts = ({ movedIn, lost }) => [
  [t("Last step"), movedIn && t("Taken in the clone {name}", { name: movedIn })],
  [t("Undone here"), lost?.map((loss) => h("div.text", loss))],
];

/** All that travels besides Main. */
export const teamAudience = () => [
  note(t("They will also read every assignment, with its brief, reports and reviews; each Session's ID, host, role, branch and times, and a name that a person has given it; and this clone's name, which at first is the machine's.")),
  note(t("Anyone who can push there can hand work to this clone's Sessions. The workbench will sync by itself while it runs.")),
];

/** @param {Sync} sync */
export function teamSharing(sync) {
  if (sync.team !== "on") {
    const off = h("span.muted", t("Sessions and assignments stay in this clone."));
    return h("div.row.wrap", off, button(t("Share them too"), () => askToShare(sync)));
  }
  return h("div.row.wrap",
    h("span.muted", t("Sessions and assignments travel too. This clone is called {name}.", { name: sync.clone ?? "" })),
    button(t("Keep them here"), () => post("/api/sync/team", { team: "off" })),
  );
}

/** @param {Sync} sync */
function askToShare({ remote, clone }) {
  const readers = note(t("Anyone who can fetch from `{address}` can read Main.", { address: remote ?? "" }));
  ask({
    title: t("Share Sessions and assignments"),
    confirm: t("Share them too"),
    body: () => [
      callout("warn", readers, teamAudience()),
      labelled(t("What other clones call this one"), h("input", { name: "clone", placeholder: clone })),
    ],
    submit: (form) => post("/api/sync/team", { team: "on", clone: String(form.get("clone")).trim() }),
  });
}
