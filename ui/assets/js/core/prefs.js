// This browser's preferences.

const defaults = { theme: "system", language: "", orientation: "right", inspectorWidth: "400", flows: "", sql: "" };

/** @param {keyof typeof defaults} name */
export const pref = (name) => localStorage.getItem(`comet.pref.${name}`) ?? defaults[name];

/** @param {keyof typeof defaults} name @param {string} value */
export const setPref = (name, value) => localStorage.setItem(`comet.pref.${name}`, value);
