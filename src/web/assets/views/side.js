// One side: its fighters, the ways to add more, and what they share.

import { h } from "../dom.js";
import { fields } from "../form/fields.js";
import { actions, button, entryPicker, fold, hint } from "../form/parts.js";
import { add, contentsOf, control, group, otherKeys, section } from "../form/records.js";
import { keysOf } from "../form/schema.js";
import { edit, state, update } from "../state.js";
import { store } from "../storage.js";
import { withParty } from "../work/mentions.js";
import { idOf, listAt, valueAt } from "../work/paths.js";
import { PARTY, freeName, itemPaths, namesAt } from "../work/sides.js";
import { fighterRow } from "./fighter.js";
import { importForm, takeFighters } from "./importing.js";

/** @typedef {import("../work/paths.js").Path} Path */

const SECTIONS = {
  "Cover for all": ["cover"],
  "Tactics for all": ["tactics"],
  "Surprise and retreat": ["surprise", "retreat_at", "retreat_after", "pursues"],
  "Care and rest": ["care", "repairs", "charger"],
};
const MAIN_KEYS = ["name", "play"];

/** @param {import("../engine.js").Catalog["fighters"][number]} entry */
function described({ name, side, fighters: [first] }) {
  const about = side?.description ?? first?.description;
  return about ? `${name}: ${about}` : name;
}

/** @param {Path} path */
function adding(path) {
  const list = [...path, "fighter"];
  const addBlank = () => add(list, { name: freeName("New fighter", namesAt(state.work, list)) });
  const words = { label: `A ready fighter for ${valueAt(state.work, path).name}`, verb: "Add" };
  return actions(
    button("Add a blank fighter", addBlank, { id: `${idOf(list)}:add` }),
    entryPicker(`${idOf(list)}:library`, words, state.catalog.fighters, described, (entry) =>
      takeFighters(path, entry),
    ),
  );
}

function keptParty() {
  const side = valueAt(state.work, PARTY);
  const isKept = JSON.stringify(side) === JSON.stringify(state.party);
  const keep = () => {
    const notice = { text: "Your party is kept in this browser, for any encounter." };
    if (store("party", side)) update({ party: side, notice, focus: "party" });
  };
  const use = () =>
    edit((work) => withParty(work, state.party), { notice: "Your party has taken this side.", focus: "party" });
  const names = namesAt(state.party, ["fighter"]).join(", ");
  const canKeep = !isKept && listAt(side, ["fighter"]).length > 0;
  return h(
    "div",
    { id: "party", class: "actions", tabindex: -1 },
    isKept && hint("This is your kept party."),
    state.party && !isKept && button(`Use my party (${names})`, use, { id: "use-party" }),
    canKeep && button(state.party ? "Keep this party instead" : "Keep as my party", keep, { id: "keep-party" }),
  );
}

/** @param {Path} path */
export function sideCard(path) {
  const schema = keysOf(state.catalog.schemas.scenario).side;
  const isParty = idOf(path) === idOf(PARTY);
  const title = [valueAt(state.work, path).name, h("small", {}, isParty ? " whose risk is reported" : " the foes")];
  const shared = otherKeys(schema, [...MAIN_KEYS, "fighter"]);
  const rest = shared.filter((key) => !Object.values(SECTIONS).flat().includes(key));
  const sections = () =>
    Object.entries({ ...SECTIONS, More: rest }).map(([name, keys]) => section(path, schema, name, keys));
  return group(
    path,
    title,
    fields(MAIN_KEYS.map((key) => control([...path, key], keysOf(schema)[key], {}))),
    itemPaths(state.work, [...path, "fighter"]).map(fighterRow),
    adding(path),
    fold(`${idOf(path)}:import`, { title: "Paste or upload characters" }, () => importForm(path)),
    isParty && keptParty(),
    fold(`${idOf(path)}:shared`, { title: "Cover, tactics, retreat and care", ...contentsOf(path, shared) }, sections),
  );
}
