// The shortcuts that work on every page.
import { focus, h } from "./core/dom.js";
import { t } from "./core/i18n.js";
import { href, route } from "./core/route.js";
import { pages } from "./pages/index.js";
import { ask } from "./parts/dialog.js";

export function showShortcuts() {
  const rows = [
    ...pages().map(({ key, title }) => [`g ${key}`, title]), ["/", t("Search the map")], ["j k", t("Next or previous entry")],
    ["← ↑ → ↓", t("Walk the map")], ["Space", t("Fold or unfold")], ["↵ ⌫", t("Drill in or out")], ["+ − 0", t("Zoom, or fit")],
    ["e", t("Edit the node")], ["a", t("Add child")], ["Del", t("Cancel node")], ["↵ Esc", t("Save or discard an edit")],
  ];
  ask({ title: t("Keyboard shortcuts"), body: () => h("div.shortcuts", rows.map(([keys, what]) => h("div.row", h("span.grow", what), keys.split(" ").map((key) => h("kbd", key))))) });
}

/** @param {number} step */
function focusEntry(step) {
  const entries = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("main :is(.entry a.strong, a.change, a.list-row, button.list-row)")]);
  const at = entries.findIndex((entry) => (entry.closest(".entry") ?? entry).contains(document.activeElement));
  entries[Math.max(0, at + step)]?.focus();
}

export function watchKeys() {
  let previous = "";
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || /** @type {Element} */ (event.target).closest("input, textarea, select, dialog")) return;
    const destination = previous === "g" && pages().find((page) => page.key === event.key);
    previous = event.key;
    if (destination) location.hash = href(destination.name);
    else if (event.key === "?") showShortcuts();
    else if (event.key === "j" || event.key === "k") focusEntry(event.key === "j" ? 1 : -1);
    else if (event.key === "/" && route().page === "map") focus(".search");
    else if (event.key === "/") {
      addEventListener("hashchange", () => setTimeout(() => focus(".search")), { once: true });
      location.hash = href("map");
    } else return;
    event.preventDefault();
  }, { capture: true });
}
