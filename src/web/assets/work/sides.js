// The sides of a scenario, who is on them, and keeping every mention of a name in step with it.

import { idOf, listAt, valueAt, withValue } from "./paths.js";

/** @typedef {import("./work.js").Work} Work */
/** @typedef {import("./work.js").Json} Json */
/** @typedef {import("./paths.js").Path} Path */

export const PARTY = ["scenario", "side", 0];

/** The paths of a list's items. @param {Json} root @param {Path} path @returns {Path[]} */
export const itemPaths = (root, path) => listAt(root, path).map((_, index) => [...path, index]);

/** The first fight, and the later ones. @param {Pick<Work, "scenario">} work @returns {Path[]} */
export const fightPaths = (work) => [["scenario"], ...itemPaths(work, ["scenario", "next"])];

/** The party, and then each fight's foes. @param {Pick<Work, "scenario">} work */
export const sidePaths = (work) => fightPaths(work).flatMap((fight) => itemPaths(work, [...fight, "side"]));

/** @param {Pick<Work, "scenario">} work */
export const fighterPaths = (work) => sidePaths(work).flatMap((side) => itemPaths(work, [...side, "fighter"]));

/** @param {Json} fighter */
export const countOf = (fighter) => Number(fighter.count ?? 1) || 0;

/** @param {Json} scenario */
export function headCount(scenario) {
  return fighterPaths({ scenario }).reduce((sum, path) => sum + countOf(valueAt({ scenario }, path)), 0);
}

/** @param {Json} root @param {Path} path Of a list. @returns {string[]} */
export const namesAt = (root, path) => listAt(root, path).flatMap((item) => item.name || []);

/** "Raider", or else "Raider B". A number would be taken for one of several copies. @param {string} name @param {string[]} taken */
export function freeName(name, taken) {
  const letters = (/** @type {number} */ number) => (number + 10).toString(36).toUpperCase();
  let free = name;
  for (let copy = 1; taken.includes(free); copy++) free = `${name} ${copy < 26 ? letters(copy) : `B${copy}`}`;
  return free;
}

/** Namesakes get other names, and riders stay with their carrier. @param {Work} work @param {Path} side @param {Json[]} fighters */
export function withFighters(work, side, fighters) {
  const taken = namesAt(work, [...side, "fighter"]);
  const names = new Map();
  for (const { name } of fighters) names.set(name, freeName(name, [...taken, ...names.values()]));
  const added = fighters.map((fighter) => ({
    ...fighter,
    name: names.get(fighter.name),
    ...(names.has(fighter.aboard) && { aboard: names.get(fighter.aboard) }),
  }));
  return withValue(work, [...side, "fighter"], [...listAt(work, [...side, "fighter"]), ...added]);
}

/** The hazards' lists of targets, in the fights of a side. @param {Work} work @param {Path} side */
function targetPaths(work, side) {
  const fights = idOf(side) === idOf(PARTY) ? fightPaths(work) : [side.slice(0, -2)];
  const hazards = fights.flatMap((fight) => itemPaths(work, [...fight, "hazard"]));
  return hazards.flatMap((hazard) => itemPaths(work, [...hazard, "targets"]));
}

/** Where some tactics can name a weapon or a power. @param {Work} work @param {Path} owner @param {string} key */
function tacticPaths(work, owner, key) {
  const tables = [[...owner, "tactics"], ...itemPaths(work, [...owner, "tactics", "when"])];
  return tables.map((table) => [...table, key]);
}

/**
 * Where a name can be mentioned, and how it is spelled there.
 * @param {Work} work
 * @param {Path} named The side, fighter, weapon or power.
 * @returns {{ paths: Path[], spell: (name: string) => string }[]}
 */
function mentionsOf(work, named) {
  const [holder, list] = [named.slice(0, -2), named.at(-2)];
  const bare = (/** @type {string} */ name) => name;
  if (list === "side") {
    const members = namesAt(work, [...named, "fighter"]);
    const spellings = [bare, ...members.map((member) => (/** @type {string} */ name) => `${name}.${member}`)];
    return spellings.map((spell) => ({ paths: targetPaths(work, named), spell }));
  }
  if (list === "fighter") {
    const riders = itemPaths(work, [...holder, "fighter"]).map((fighter) => [...fighter, "aboard"]);
    const targets = targetPaths(work, holder);
    return [
      { paths: [...riders, ...targets], spell: bare },
      { paths: targets, spell: (name) => `${valueAt(work, holder).name}.${name}` },
    ];
  }
  if (list !== "weapon" && list !== "power") return [];
  const side = holder.slice(0, -2);
  const owners = itemPaths(work, [...side, "fighter"]).filter((fighter) =>
    namesAt(work, [...fighter, list]).includes(valueAt(work, named).name),
  );
  // A side's tactics may mean another member's too.
  const tacticians = owners.length === 1 ? [holder, side] : [holder];
  const paths = tacticians.flatMap((owner) => tacticPaths(work, owner, list === "power" ? "use" : "weapon"));
  return [{ paths, spell: bare }];
}

/** @param {Work} work @param {Path} named @param {string} name @returns {Work} */
export function withName(work, named, name) {
  const old = valueAt(work, [...named, "name"]);
  let renamed = withValue(work, [...named, "name"], name);
  if (old === undefined) return renamed;
  for (const { paths, spell } of mentionsOf(work, named)) {
    const isMention = (/** @type {Path} */ path) => valueAt(work, path)?.toLowerCase?.() === spell(old).toLowerCase();
    for (const path of paths.filter(isMention)) renamed = withValue(renamed, path, spell(name));
  }
  return renamed;
}
