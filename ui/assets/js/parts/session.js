// What the Sessions and Team pages both say of Sessions.
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { empty } from "./layout.js";
import { dot, termBadge, timeAgo } from "./text.js";

/** @param {Session} session */
export function sessionNameRow({ live, label }) {
  const presence = live ? dot("good", t("Live")) : dot("plain", t("Ended"));
  return h("div.row", presence, h("span.strong.grow.clip", label));
}

/** @param {Session} session @param {Child} [extraBadge] */
export const sessionRoleRow = (session, extraBadge) =>
  h("div.row", termBadge(session.role), extraBadge, h("span.grow"), timeAgo(session.seenAt));

export const noSessions = () => empty(
  t("No Session yet"),
  t("Run `comet init --host HOST`, then start your agent in this project. Each conversation appears here."),
);
