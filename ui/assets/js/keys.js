// The shortcuts that work on every page.
import { focus, h } from "./core/dom.js";
import { t } from "./core/i18n.js";
import { href, route } from "./core/route.js";
import { pages } from "./pages/index.js";
import { ask } from "./parts/dialog.js";

export function showShortcuts() {
  ask({ title: t("Keyboard shortcuts"), body: shortcutList });
}

function shortcutList() {
  return h("div.shortcuts",
    ...pages().map((page) => shortcutRow(["g", page.key], page.title)),
    shortcutRow(["/"], t("Search the map")),
    shortcutRow(["j", "k"], t("Next or previous entry")),
    shortcutRow(["Space"], t("Mark a file as viewed")),
    shortcutRow(["Tab", "↑", "↓", "↵"], t("Remark on a line")),
    shortcutRow(["r"], t("Write a review's remark")),
    shortcutRow(["Ctrl", "↵"], t("Send back")),
    shortcutRow(["←", "↑", "→", "↓"], t("Walk the map")),
    shortcutRow(["Space"], t("Fold or unfold")),
    shortcutRow(["↵", "⌫"], t("Drill in or out")),
    shortcutRow(["+", "−", "0"], t("Zoom, or fit")),
    shortcutRow(["e"], t("Edit the node")),
    shortcutRow(["a"], t("Add child")),
    shortcutRow(["Del"], t("Cancel node")),
    shortcutRow(["↵", "Esc"], t("Save or discard an edit")),
  );
}

/** @param {string[]} keys @param {string} action */
const shortcutRow = (keys, action) => h("div.row", h("span.grow", action), keys.map((key) => h("kbd", key)));

export function watchKeys() {
  let previousKey = "";
  /** @param {KeyboardEvent} event */
  function press(event) {
    const fields = "input:not([type=checkbox]), textarea, select, dialog";
    const isTyping = /** @type {Element} */ (event.target).closest(fields);
    if (event.ctrlKey || event.metaKey || event.altKey || isTyping) return;
    const action = actionOf(previousKey, event.key);
    previousKey = event.key;
    if (!action) return;
    action();
    event.preventDefault();
  }
  addEventListener("keydown", press, { capture: true });
}

/** @param {string} previousKey @param {string} key @returns {(() => void) | undefined} */
function actionOf(previousKey, key) {
  const destination = previousKey === "g" && pages().find((page) => page.key === key);
  if (destination) return () => goTo(destination.name);
  switch (key) {
    case "?": return showShortcuts;
    case "/": return searchMap;
    case "r": return () => focus(".verdict .row > textarea");
    case "j": return () => focusEntry(1);
    case "k": return () => focusEntry(-1);
  }
}

/** @param {string} page */
function goTo(page) {
  location.hash = href(page);
}

function searchMap() {
  const focusSearch = () => focus(".search");
  if (route().page === "map") return focusSearch();
  addEventListener("hashchange", () => setTimeout(focusSearch), { once: true });
  goTo("map");
}

/** @param {number} step */
function focusEntry(step) {
  /** @type {NodeListOf<HTMLElement>} */
  const links = document.querySelectorAll("main :is(.entry a.strong, a.change, :is(a, button).list-row, .file input)");
  /** @param {Element} link */
  const holdsFocus = (link) => (link.closest(".entry, .file") ?? link).contains(document.activeElement);
  const next = links[Math.max(0, [...links].findIndex(holdsFocus) + step)];
  next?.closest(".file")?.scrollIntoView();
  next?.focus();
}
