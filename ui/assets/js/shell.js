// The frame around every page: navigation, and notices about the connection and the project.
import { h } from "./core/dom.js";
import { language, setLanguage, t } from "./core/i18n.js";
import { connection } from "./core/live.js";
import { pref } from "./core/prefs.js";
import { allSessions, overview, pinnedSession, waitingCards } from "./core/project.js";
import { beginDraw } from "./core/query.js";
import { href, pinnedId, route } from "./core/route.js";
import { showShortcuts } from "./keys.js";
import { pages } from "./pages/index.js";
import { dialogLayer } from "./parts/dialog.js";
import { icon } from "./parts/icons.js";
import { problem } from "./parts/layout.js";
import { dot, prose } from "./parts/text.js";
import { toastLayer } from "./parts/toast.js";
import { draftNotice } from "./parts/unsaved.js";
import { hasFailed } from "./settings/sync.js";

/** @import { Page } from "./pages/index.js" */

export function shell() {
  beginDraw();
  applyPreferences();
  const allPages = pages();
  const current = allPages.find((page) => page.name === route().page) ?? allPages[0];
  const waiting = waitingCards().length;
  setTitle(current, waiting);
  return [sidebar(allPages, current, waiting), content(current), dialogLayer(), toastLayer()];
}

function applyPreferences() {
  const configured = overview().data?.language;
  const automatic = configured?.startsWith("zh") ? configured : navigator.language;
  setLanguage(pref("language") || automatic);
  const html = document.documentElement;
  if (html.lang !== language()) html.lang = language();
  if (html.dataset.theme !== pref("theme")) html.dataset.theme = pref("theme");
}

const projectName = () => document.body.dataset.project;

/** @param {Page} page @param {number} waiting */
function setTitle(page, waiting) {
  const count = waiting ? `(${waiting}) ` : "";
  const title = `${count}${page.title} · ${pinnedSession()?.name ?? projectName()}`;
  if (document.title !== title) document.title = title;
}

/** @param {Page[]} allPages @param {Page} current @param {number} waiting */
function sidebar(allPages, current, waiting) {
  const logo = h("img", { src: "/assets/icon.svg", alt: "", width: 20, height: 20 });
  const links = allPages.map((page) => pageLink(page, page === current, page.name === "needs" ? waiting : 0));
  return h("div.sidebar",
    h("div.brand", logo, h("span.clip", projectName())),
    pinNotice(),
    h("nav", { "aria-label": t("Pages") }, links),
    h("footer", draftNotice(), connectionStatus()),
  );
}

/** @param {Page} page @param {boolean} isCurrent @param {number} count */
function pageLink(page, isCurrent, count) {
  return h("a", { href: href(page.name), title: page.title, "aria-current": isCurrent ? "page" : null },
    icon(page.name),
    h("span.grow", page.title),
    count > 0 && h("span.waiting", count),
  );
}

function pinNotice() {
  const session = pinnedSession();
  if (!session) return null;
  return h("div.pinned",
    h("span.clip.grow", { title: session.label }, session.name),
    h("a", { href: `/${location.hash}` }, t("Unpin")),
  );
}

function connectionStatus() {
  const status = connection.lost ? t("Offline") : t("Live");
  return h("button.status", { title: t("Keyboard shortcuts"), onclick: showShortcuts },
    dot(connection.lost ? "bad" : "good", status),
    status,
    h("kbd", "?"),
  );
}

/** @param {Page} page */
function content(page) {
  const props = { key: page.name, tabindex: -1, "data-page": page.name, created: takeFocus };
  return h("main", props, mostUrgentBanner(), viewOrProblem(page));
}

/**
 * A fault in one page must not take the navigation with it.
 * @param {Page} page
 */
function viewOrProblem(page) {
  try {
    return page.view();
  } catch (error) {
    reportError(error);
    return h("div.page-body", problem(error));
  }
}

/**
 * After a change of page, Tab goes on from its content.
 * @param {HTMLElement} main
 */
function takeFocus(main) {
  if (!document.querySelector("dialog") && !main.contains(document.activeElement)) main.focus();
}

/** @param {Tone} tone @param {...Child} children */
const banner = (tone, ...children) => h("div.banner", { "data-tone": tone, role: "alert" }, children);

function mostUrgentBanner() {
  const { data: project, error } = overview();
  const settingsLink = h("a", { href: href("settings") }, t("Sync and recovery"));
  if (error?.code === "UNAUTHORIZED") {
    return banner("bad", prose(t("You are signed out. Run `comet workbench` to sign in again; your drafts are kept.")));
  }
  if (connection.lost || error?.code === "OFFLINE") {
    return banner("warn", t("Connection lost. Reconnecting; your drafts are kept."));
  }
  if (project?.recovery) {
    return banner("bad", t("The journal is damaged, and nothing can be written."), " ", settingsLink);
  }
  if (project && hasFailed(project.sync)) {
    return banner("warn", t("The last sync failed, so Main may differ from the remote."), " ", settingsLink);
  }
  if (pinnedId && allSessions().data && !pinnedSession()) {
    const unpinLink = h("a", { href: "/" }, t("Unpin"));
    return banner("warn", t("This tab is pinned to a Session that the project does not know."), " ", unpinLink);
  }
  return null;
}
