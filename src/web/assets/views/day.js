// Hazards, and the later fights of the day.

import { h } from "../dom.js";
import { actions, button, checkbox, hint } from "../form/parts.js";
import { add, controls, group, mainControls, otherKeys, removeButton, section } from "../form/records.js";
import { keysOf } from "../form/schema.js";
import { edit, state } from "../state.js";
import { idOf, listAt, valueAt, withValue } from "../work/paths.js";
import { PARTY, freeName, itemPaths, namesAt, sidePaths } from "../work/sides.js";
import { sideCard } from "./side.js";

/** @typedef {import("../work/paths.js").Path} Path */
/** @typedef {import("../form/schema.js").Schema} Schema */

const MAIN_HAZARD_KEYS = ["name", "round", "damage", "kind", "wound"];
const MAIN_FIGHT_KEYS = ["name", "rest", "distance"];

/** @param {Path} path @param {Path} fight */
function targets(path, fight) {
  const chosen = listAt(state.work, path);
  const sides = [PARTY, itemPaths(state.work, [...fight, "side"]).at(-1) ?? PARTY];
  const labels = new Map();
  for (const side of sides) {
    const { name } = valueAt(state.work, side);
    labels.set(name, `All of ${name}`);
    for (const member of namesAt(state.work, [...side, "fighter"])) labels.set(`${name}.${member}`, member);
  }
  for (const target of chosen) labels.set(target, labels.get(target) ?? target);
  const box = (/** @type {string[]} */ [target, label], /** @type {number} */ index) =>
    checkbox(`${idOf(path)}:${index}`, label, chosen.includes(target), (isOn) => {
      const others = chosen.filter((other) => other !== target);
      edit((work) => withValue(work, path, isOn ? [...others, target] : others));
    });
  return group(path, "Whom it strikes", h("div", { class: "fields" }, [...labels].map(box)));
}

/** @param {Path} fight @param {Schema} schema The fight's. */
export function hazards(fight, schema) {
  const list = [...fight, "hazard"];
  const own = keysOf(schema).hazard;
  const hazard = (/** @type {Path} */ path) => {
    const name = valueAt(state.work, path).name || "Hazard";
    return group(
      path,
      name,
      mainControls(path, own, MAIN_HAZARD_KEYS),
      controls(path, own, otherKeys(own, [...MAIN_HAZARD_KEYS, "targets"])),
      targets([...path, "targets"], fight),
      removeButton(path, name),
    );
  };
  const blank = { name: "New hazard", targets: [valueAt(state.work, PARTY).name] };
  return section(fight, schema, "Hazards", ["hazard"], () => [
    hint("A fall, a mine or a fire: damage at the start of a round, with no roll to hit."),
    itemPaths(state.work, list).map(hazard),
    actions(button("Add a hazard", () => add(list, blank), { id: `${idOf(list)}:add` })),
  ]);
}

export function laterFights() {
  const list = ["scenario", "next"];
  const { scenario } = state.catalog.schemas;
  const schema = keysOf(scenario).next;
  const fight = (/** @type {Path} */ path, /** @type {number} */ index) => {
    const name = valueAt(state.work, path).name || `Fight ${index + 2}`;
    return group(
      path,
      name,
      mainControls(path, schema, MAIN_FIGHT_KEYS),
      itemPaths(state.work, [...path, "side"]).map(sideCard),
      hazards(path, schema),
      section(path, schema, "More", otherKeys(schema, [...MAIN_FIGHT_KEYS, "side", "hazard"])),
      removeButton(path, name),
    );
  };
  const addFight = () => {
    const sides = sidePaths(state.work).map((side) => valueAt(state.work, side).name);
    const name = freeName("Next fight", namesAt(state.work, list));
    add(list, { name, rest: "1 hour", side: [{ name: freeName("New foes", sides) }] });
  };
  return section(["scenario"], scenario, "Later fights", ["next"], () => [
    hint("The party meets new foes the same day, with what it has left after a rest."),
    itemPaths(state.work, list).map(fight),
    actions(button("Add a later fight", addFight, { id: `${idOf(list)}:add` })),
  ]);
}
