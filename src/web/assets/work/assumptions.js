// What an import assumed. Each is kept in its fighter or weapon, under `$assumed`, until the user settles it.

import { keysOf } from "../form/schema.js";
import { idOf, listAt, valueAt, withItems, withValue } from "./paths.js";
import { fighterPaths, itemPaths } from "./sides.js";

/** @typedef {import("./work.js").Work} Work */
/** @typedef {import("./work.js").Json} Json */
/** @typedef {import("./paths.js").Path} Path */
/** @typedef {import("../form/schema.js").Schema} Schema */

/** @param {import("../engine.js").FightersEntry} entry @param {Schema} schema A fighter's. @returns {Json[]} */
export function fightersOf({ fighters, assumptions = [] }, schema) {
  return assumptions.reduce((all, { fighter, weapon, key, text }) => {
    const isOfWeapon = weapon !== null && valueAt(all, [fighter, "weapon", weapon]) !== undefined;
    const owner = isOfWeapon ? [fighter, "weapon", weapon] : [fighter];
    /** @type {Schema | undefined} */
    let field = isOfWeapon ? keysOf(schema).weapon : schema;
    for (const part of key.split(".")) field = field && keysOf(field)[part];
    return withItems(all, [...owner, "$assumed"], [{ key: field ? key : "name", text }]);
  }, fighters);
}

/** @param {Work} work @returns {Path[]} */
const ownerPaths = (work) => fighterPaths(work).flatMap((path) => [path, ...itemPaths(work, [...path, "weapon"])]);

/** @param {Work} work @returns {import("../faults.js").Fault[]} */
export function assumptionsIn(work) {
  return ownerPaths(work).flatMap((owner) =>
    listAt(work, [...owner, "$assumed"]).map(({ key, text }) => ({
      field: idOf([...owner, key]),
      text: `Assumed ${text}.`.replace(/\.\.$/, "."),
    })),
  );
}

/** Without those about a field. @param {Work} work @param {string} field @returns {Work} */
export function settled(work, field) {
  return ownerPaths(work).reduce((rest, owner) => {
    const all = listAt(rest, [...owner, "$assumed"]);
    const left = all.filter(({ key }) => idOf([...owner, key]) !== field);
    return left.length === all.length ? rest : withValue(rest, [...owner, "$assumed"], left.length ? left : undefined);
  }, work);
}

/** With a scenario that the engine has changed, and which therefore has none. @param {Work} work @param {Json} scenario @returns {Work} */
export function withChangedScenario(work, scenario) {
  const paths = ownerPaths(work).map((owner) => [...owner, "$assumed"]);
  const assumed = paths.filter((path) => valueAt(work, path));
  return assumed.reduce((changed, path) => withValue(changed, path, valueAt(work, path)), { ...work, scenario });
}
