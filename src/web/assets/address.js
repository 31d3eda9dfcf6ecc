// The address holds the work, Back moves between views, and the plain address opens the last work.

import { look, state, subscribe, update } from "./state.js";
import { store, stored } from "./storage.js";
import { exampleWork, workFrom } from "./work/work.js";

/** @typedef {import("./work/work.js").Work} Work */

/** Browsers refuse to change the address much more often. */
const PAUSE_MS = 100;
const MOST_SHELVED = 5;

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

/** @param {Work} one @param {Work} other */
function isSameWork(one, other) {
  const substance = (/** @type {Work} */ work) => JSON.stringify({ ...work, view: "", kept: "", writing: 0 });
  return substance(one) === substance(other);
}

/** @param {Work | null} own What the link takes the place of. */
function openLink(own) {
  const work = linkedWork();
  if (!work) {
    const text = `That link is damaged, so this is ${own ? "your last work" : "the example"} instead.`;
    return update({ work: own ?? exampleWork(state.catalog), notice: { text } });
  }
  if (!own || isSameWork(own, work)) return update({ work });
  const shelved = [own, ...state.shelved.filter((other) => !isSameWork(other, own))].slice(0, MOST_SHELVED);
  const notice = { text: "This is the link's work. Your own is under Keep it.", canUndo: true };
  update({ work, past: [...state.past, own], future: [], run: "", folds: {}, shelved, notice });
  store("shelved", shelved);
}

export function openFirstWork() {
  const own = workFrom(stored("work"), state.catalog);
  state.party = stored("party");
  state.shelved = [stored("shelved")].flat().flatMap((json) => workFrom(json, state.catalog) ?? []);
  const isReload = history.state !== null;
  if (location.hash.length > 1) openLink(isReload && linkedWork() ? null : own);
  else update({ work: own ?? exampleWork(state.catalog) });
}

export function followAddress() {
  let { work, past } = state;
  let timer = 0;
  let isUnsaved = false;
  const save = () => {
    clearTimeout(timer);
    // Looking at a link is not enough to make it one's last work.
    if (isUnsaved) store("work", work);
    isUnsaved = false;
    history.replaceState({ view: work.view }, "", linkTo(work));
  };
  save();
  subscribe(() => {
    if (state.work === work) return;
    const isOwnEntry = history.state !== null;
    isUnsaved ||= isOwnEntry && (state.past !== past || state.run !== "");
    if (isOwnEntry && history.state.view !== state.work.view) history.pushState({ view: state.work.view }, "");
    ({ work, past } = state);
    clearTimeout(timer);
    timer = setTimeout(save, PAUSE_MS);
  });
  addEventListener("pagehide", save);
  addEventListener("popstate", (event) => {
    if (event.state) return look({ view: event.state.view });
    openLink(state.work);
    save();
  });
}
