// The inspector's left edge, which sets its width by pointer or by arrow keys.
import { h } from "../core/dom.js";
import { t } from "../core/i18n.js";
import { pref, setPref } from "../core/prefs.js";
import { clamp } from "./camera.js";

const minWidth = 300;
const maxWidth = 800;
const keyStep = 24;

export const inspectorWidth = () => Number(pref("inspectorWidth"));

/** @param {number} width */
const resize = (width) => setPref("inspectorWidth", String(Math.round(clamp(width, minWidth, maxWidth))));

export function resizer() {
  return h("div.resizer", {
    role: "separator",
    tabindex: 0,
    "aria-orientation": "vertical",
    "aria-label": t("Inspector width"),
    "aria-valuemin": minWidth,
    "aria-valuemax": maxWidth,
    "aria-valuenow": inspectorWidth(),
    onpointerdown: (event) => {
      event.preventDefault();
      event.target.setPointerCapture(event.pointerId);
    },
    onpointermove: (event) => {
      if (event.target.hasPointerCapture(event.pointerId)) resize(innerWidth - event.clientX);
    },
    onkeydown: (event) => {
      if (event.key === "ArrowLeft") resize(inspectorWidth() + keyStep);
      if (event.key === "ArrowRight") resize(inspectorWidth() - keyStep);
    },
  });
}
