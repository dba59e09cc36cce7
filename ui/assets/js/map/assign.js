// Hands a bug or TODO to a Session, with the grant that the work needs.
import { post, postOnce } from "../core/api.js";
import { h, redraw } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { sessions } from "../core/project.js";
import { ask, choice, labelled } from "../parts/dialog.js";
import { complain, notify } from "../parts/toast.js";
import { note } from "../parts/widgets.js";
import { treeOf } from "./tree.js";

/** @param {string} nodeId @param {string} kind bug or todo @param {Item} item */
export function assign(nodeId, kind, item) {
  const title = t("Assign “{title}”", { title: item.title ?? "" });
  const candidates = sessions().filter((session) => session.role === "executor").sort((a, b) => Number(b.live) - Number(a.live));
  if (!candidates.length) return ask({ title, body: () => note(t("There is no Executor yet. Start an agent in this project, and it appears here.")) });

  let chosen = candidates[0];
  /** The nodes that the Session lacks; undefined until the server has said. @type {string[] | undefined} */
  let offer;
  /** @param {Session} session */
  const choose = async (session) => {
    [chosen, offer] = [session, undefined];
    const { nodes } = await post("/api/access-plan", { sessionId: session.id, nodeId }).catch((error) => (complain(error), {}));
    if (chosen === session) offer = nodes ?? [];
    redraw();
  };
  void choose(chosen);

  ask({
    title, confirm: t("Assign"), ready: () => !!offer,
    body: () => [
      h("div.picker", candidates.map((session) => choice([session.label, !session.live && h("span.muted", " · ", t("Ended"))],
        { type: "radio", name: "session", checked: session === chosen, onchange: () => choose(session) }))),
      !!offer?.length && choice(t("Also grant {nodes}", { nodes: offer.map((id) => treeOf("main").data?.byId.get(id)?.title ?? id).join(", ") }), {
        name: "grant", created: (/** @type {HTMLElement} */ box) => Object.assign(box, { checked: true }),
      }),
      choice(t("Review its plan first, and have a Tester check the result"), { name: "reviewed" }),
      labelled(t("Anything to add"), h("textarea", { name: "brief", rows: 2 })),
    ],
    submit: async (form) => {
      if (form.has("grant")) await post("/api/access", { sessionId: chosen.id, addNodes: offer });
      const task = await postOnce("/api/session-message", { sessionId: chosen.id, nodeId, [`${kind}Id`]: String(item.id), mode: form.has("reviewed") ? "reviewed" : "session", brief: form.get("brief") || undefined });
      notify(t("Assigned to {label}.", { label: chosen.label }), { hint: task.notice });
    },
  });
}
