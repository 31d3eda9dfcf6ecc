// Work that something else has taken the place of, kept so that nothing is lost.

import { state, update } from "./state.js";
import { store, stored } from "./storage.js";
import { headCount } from "./work/sides.js";
import { withScenario, workFrom } from "./work/work.js";

/** @typedef {import("./work/work.js").Work} Work */

const MOST_SHELVED = 5;

/** Whatever is in view. @param {Work} one @param {Work} other */
export function isSameWork(one, other) {
  const substance = (/** @type {Work} */ work) => JSON.stringify({ ...work, view: "", kept: "", writing: 0 });
  return substance(one) === substance(other);
}

/** Latest first. */
export const shelvedWorks = () => [stored("shelved")].flat().flatMap((json) => workFrom(json, state.catalog) ?? []);

/** @param {Work} work */
export function shelve(work) {
  const shelved = [work, ...shelvedWorks().filter((other) => !isSameWork(other, work))].slice(0, MOST_SHELVED);
  if (store("shelved", shelved)) update({ shelved });
}

/** Before another encounter is opened. Looking through the examples must not push out what the user made. */
export function shelveOwnEncounter() {
  const { work, catalog } = state;
  const text = JSON.stringify(work.scenario);
  const isListed = catalog.scenarios.some((entry) => JSON.stringify(withScenario(work, entry).scenario) === text);
  if (!isListed && headCount(work.scenario) > 0) shelve(work);
}
