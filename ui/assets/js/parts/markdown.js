// The page's only markup from outside: Markdown that the server rendered without raw HTML.
import { h } from "../core/dom.js";

/** @param {string} html */
export const markdown = (html) => h("div.markdown", { key: html, created: (element) => fill(element, html) });

/** @param {Element} element @param {string} html */
function fill(element, html) {
  element.innerHTML = html;
  for (const link of element.querySelectorAll("a")) {
    const leadsOutside = /^(https?|mailto):/i.test(link.getAttribute("href") ?? "");
    if (leadsOutside) Object.assign(link, { target: "_blank", rel: "noopener noreferrer" });
    else link.removeAttribute("href"); // the server has no page for a file of the project
  }
}
