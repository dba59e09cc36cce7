// The frame around every page: navigation, and notices about the connection and the project.
import { h } from "./core/dom.js";
import { language, setLanguage, t } from "./core/i18n.js";
import { connection } from "./core/live.js";
import { pref } from "./core/prefs.js";
import { allSessions, needsCount, overview, sessions } from "./core/project.js";
import { beginDraw } from "./core/query.js";
import { href, pinnedId, route } from "./core/route.js";
import { showShortcuts } from "./keys.js";
import { pages } from "./pages/index.js";
import { dialogLayer } from "./parts/dialog.js";
import { icon } from "./parts/icons.js";
import { toastLayer } from "./parts/toast.js";
import { draftNotice } from "./parts/unsaved.js";
import { dot, problem, prose } from "./parts/widgets.js";

/** @param {Tone} tone @param {...Child} content */
const banner = (tone, ...content) => h("div.banner", { "data-tone": tone, role: "alert" }, content);

function notice() {
  const { data, error } = overview(), settings = h("a", { href: href("settings") }, t("Sync and recovery"));
  if (error?.code === "UNAUTHORIZED") return banner("bad", prose(t("You are signed out. Run `comet workbench` to sign in again; your drafts are kept.")));
  if (connection.lost || error?.code === "OFFLINE") return banner("warn", t("Connection lost. Reconnecting; your drafts are kept."));
  if (data?.recovery) return banner("bad", t("The journal is damaged, and nothing can be written."), " ", settings);
  if (data?.sync?.error) return banner("warn", t("The last sync failed, so Main is not confirmed."), " ", settings);
  if (pinnedId && allSessions().data && !sessions().length) return banner("warn", t("This tab is pinned to a Session that the project does not know."), " ", h("a", { href: "/" }, t("Unpin")));
  return null;
}

/** A fault in one page must not take the navigation with it. @param {() => Child} view */
function guarded(view) {
  try {
    return view();
  } catch (error) {
    reportError(error);
    return h("div.page-body", problem(error));
  }
}

export function shell() {
  beginDraw();
  const configured = overview().data?.language;
  setLanguage(pref("language") || (configured?.startsWith("zh") ? configured : navigator.language));
  const all = pages(), current = all.find((page) => page.name === route().page) ?? all[0];
  const project = document.body.dataset.project, waiting = needsCount(), pinned = pinnedId && sessions()[0];
  const title = `${waiting ? `(${waiting}) ` : ""}${current.title} · ${pinned ? pinned.label : project}`;
  if (document.title !== title) document.title = title;
  const { documentElement: html } = document;
  if (html.lang !== language()) html.lang = language();
  if (html.dataset.theme !== pref("theme")) html.dataset.theme = pref("theme");
  return [
    h("div.sidebar",
      h("div.brand", h("img", { src: "/assets/icon.svg", alt: "", width: 20, height: 20 }), h("span.clip", project)),
      pinned && h("div.pinned", h("span.clip.grow", { title: pinned.label }, pinned.label), h("a", { href: `/${location.hash}` }, t("Unpin"))),
      h("nav", { "aria-label": t("Pages") }, all.map((page) => h("a", { href: href(page.name), title: page.title, "aria-current": page === current ? "page" : null },
        icon(page.name), h("span.grow", page.title), page.name === "needs" && waiting > 0 && h("span.waiting", waiting)))),
      h("footer", draftNotice(), h("button.status", { title: t("Keyboard shortcuts"), onclick: showShortcuts },
        connection.lost ? [dot("bad", t("Offline")), t("Offline")] : [dot("good", t("Live")), t("Live")], h("kbd", "?")))),
    h("main", { key: current.name, tabindex: -1, "data-page": current.name, created: takeFocus }, notice(), guarded(current.view)),
    dialogLayer(), toastLayer(),
  ];
}

/** After a change of page, Tab goes on from its content. @param {HTMLElement} main */
function takeFocus(main) {
  if (!document.querySelector("dialog") && !main.contains(document.activeElement)) main.focus();
}
