// What the browser keeps between visits.

import { update } from "./state.js";

/** @typedef {"work" | "party" | "shelved"} Key */

/** @param {Key} key @returns {import("./work/work.js").Json} */
export function stored(key) {
  try {
    return JSON.parse(localStorage.getItem(`megaduel.${key}`) ?? "null");
  } catch {
    return null;
  }
}

/** @param {Key} key @param {unknown} value @returns {boolean} Whether the browser took it. */
export function store(key, value) {
  try {
    localStorage.setItem(`megaduel.${key}`, JSON.stringify(value));
    return true;
  } catch {
    update({ notice: { text: "This browser will not keep your work. Bookmark the page, or download it." } });
    return false;
  }
}
