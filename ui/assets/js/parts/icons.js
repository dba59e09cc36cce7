// Line icons on a 16 × 16 grid.
import { h } from "../core/dom.js";

const paths = {
  needs: "M2 9l2-6h8l2 6v4H2zM2 9h3.5l1 1.5h3l1-1.5H14",
  changes: "M2.5 2.5h3v11h-3zM8 2.5v7M10.5 2.5h3v8h-3z",
  map: "M1.5 6.5h4v3h-4zM10.5 2.5h4v3h-4zM10.5 10.5h4v3h-4zM5.5 8H8M10.5 4H8v8h2.5",
  sessions: "M2 3h12v10H2zM4.5 6.5l2 1.5-2 1.5M8.5 10h3",
  team: "M6 7.5a2.25 2.25 0 100-4.5 2.25 2.25 0 000 4.5zM1.5 13.5c0-5 9-5 9 0" +
    "M10.5 3.2c2.3.6 2.3 3.5 0 4.1M12.3 10c1.3.5 2.2 1.6 2.2 3.5",
  journal: "M8 14A6 6 0 108 2a6 6 0 000 12zM8 4.8V8l2.2 1.5",
  sql: "M3 4c0-2.6 10-2.6 10 0S3 6.6 3 4v8c0 2.6 10 2.6 10 0V4M3 8c0 2.6 10 2.6 10 0",
  settings: "M2 4.5h7M12 4.5h2M2 11.5h2M7 11.5h7M9 3h3v3H9zM4 10h3v3H4z",
  check: "M3 8.5l3.3 3.3L13 4.5",
  chevron: "M4 6l4 4 4-4",
  close: "M4 4l8 8M12 4l-8 8",
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  turn: "M6 1.5h4v3H6zM2 11.5h4v3H2zM10 11.5h4v3h-4zM8 4.5V8M4 11.5V8h8v3.5",
  unfold: "M5 5.5l3-3 3 3M5 10.5l3 3 3-3",
  flow: "M2 5h11M10.5 2.5L13 5l-2.5 2.5M14 11H3M5.5 8.5L3 11l2.5 2.5",
  bug: "M5 6h6v4.5a3 3 0 01-6 0zM6 6V4.5a2 2 0 014 0V6M2.5 9H5M11 9h2.5" +
    "M3 5l2 1.5M13 5l-2 1.5M3 13.5L5.3 12M13 13.5L10.7 12",
  todo: "M3 3h10v10H3zM5.5 8l2 2 3-4",
  circle: "M8 13A5 5 0 108 3a5 5 0 000 10z",
  trash: "M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.7 9h6.6l.7-9",
  copy: "M5.5 5.5h8v8h-8zM10.5 3.5v-1h-8v8h1",
  branch: "M4.5 2v8.5M4.5 14a1.7 1.7 0 100-3.4 1.7 1.7 0 000 3.4z" +
    "M11.5 6a1.7 1.7 0 100-3.4 1.7 1.7 0 000 3.4zM11.5 6c0 3-7 1.5-7 4.5",
  file: "M4 2h5l3 3v9H4zM9 2v3h3",
};

/** @typedef {keyof typeof paths} IconName */

/** @param {IconName} name */
export const icon = (name) =>
  h("svg.icon", { viewBox: "0 0 16 16", "aria-hidden": true }, h("path", { d: paths[name] }));

/** @param {IconName} name @param {Tone} tone @param {Props} [props] */
export const tintedIcon = (name, tone, props) => h("span.tinted", { "data-tone": tone, ...props }, icon(name));
