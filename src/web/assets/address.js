// The address holds the work, Back moves between views, and the plain address opens the last work.

import { isSameWork, shelve, shelvedWorks } from "./shelf.js";
import { look, state, subscribe, update } from "./state.js";
import { store, stored } from "./storage.js";
import { exampleWork, workFrom } from "./work/work.js";

/** @typedef {import("./work/work.js").Work} Work */

/** Browsers refuse to change the address much more often. */
const PAUSE_MS = 100;

/** @param {Work} work */
export function linkTo(work) {
  const bytes = new TextEncoder().encode(JSON.stringify(work));
  const text = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return new URL(`#${text.replaceAll("+", "-").replaceAll("/", "_")}`, location.href).href;
}

/** @returns {Work | null} */
function linkedWork() {
  try {
    const text = atob(decodeURIComponent(location.hash.slice(1)).replaceAll("-", "+").replaceAll("_", "/"));
    const json = new TextDecoder().decode(Uint8Array.from(text, (char) => char.charCodeAt(0)));
    return workFrom(JSON.parse(json), state.catalog);
  } catch {
    return null;
  }
}

/** @param {Work | null} own What the link takes the place of. */
function openLink(own) {
  const work = linkedWork();
  if (!work) {
    const text = `That link is damaged, so this is ${own ? "your last work" : "the example"} instead.`;
    return update({ work: own ?? exampleWork(state.catalog), notice: { text } });
  }
  if (!own || isSameWork(own, work)) return update({ work });
  const notice = { text: "This is the link's work. What you had is under Keep it.", canUndo: true };
  update({ work, past: [...state.past, own], future: [], run: "", folds: {}, notice });
  shelve(own);
}

export function openFirstWork() {
  const own = workFrom(stored("work"), state.catalog);
  state.party = stored("party");
  state.shelved = shelvedWorks();
  const isReload = history.state !== null;
  if (location.hash.length > 1) openLink(isReload && linkedWork() ? null : own);
  else update({ work: own ?? exampleWork(state.catalog) });
}

/** Gives a function that stores the last work. What another tab has stored in the meantime goes on the shelf. */
function workKeeper() {
  let known = JSON.stringify(stored("work"));
  return (/** @type {Work} */ work) => {
    const found = stored("work");
    const other = JSON.stringify(found) === known ? null : workFrom(found, state.catalog);
    if (other) shelve(other);
    if (store("work", work)) known = JSON.stringify(work);
  };
}

export function followAddress() {
  const keep = workKeeper();
  let { work, past } = state;
  // The history's entries with one opening are views of one work.
  let opening = history.state?.opening ?? Math.random();
  let timer = 0;
  let isUnsaved = false;
  const entry = () => ({ view: work.view, opening });
  const save = () => {
    clearTimeout(timer);
    // Looking at a link is not enough to make it one's last work.
    if (isUnsaved) keep(work);
    isUnsaved = false;
    history.replaceState(entry(), "", linkTo(work));
  };
  save();
  subscribe(() => {
    if (state.work === work) return;
    const isOwnEntry = history.state?.opening === opening;
    isUnsaved ||= isOwnEntry && (state.past !== past || state.run !== "");
    ({ work, past } = state);
    if (isOwnEntry && history.state.view !== work.view) history.pushState(entry(), "", linkTo(work));
    clearTimeout(timer);
    timer = setTimeout(save, PAUSE_MS);
  });
  addEventListener("pagehide", save);
  addEventListener("popstate", (event) => {
    if (event.state?.opening === opening) return look({ view: event.state.view });
    openLink(state.work);
    opening = event.state?.opening ?? Math.random();
    save();
  });
}
