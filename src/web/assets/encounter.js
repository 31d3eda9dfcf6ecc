// The encounter's controls: the two sides and their fighters.

import { button, catalog, element, on, parseStack, post, stackText, state } from "./common.js";
import { fields, fold, keysOf, labelOf, opened, otherKeys, picker, set } from "./forms.js";

const MAIN_FIGHTER_KEYS = ["name", "hp", "sdc", "mdc", "pe", "attacks", "initiative", "strike", "ranged_strike", "parry", "dodge", "spd"];
const MAIN_WEAPON_KEYS = ["name", "damage", "range", "payload", "clips", "strike"];

/** What the last import on each side understood, assumed and left. @type {Map<number, any>} */
const imports = new Map();

/** Takes a scenario, with its own stack as the one to play under. @param {any} entry */
export function load(entry) {
  const { rules, description, ...scenario } = entry.scenario;
  state.scenario = { ...scenario, name: entry.title };
  if (rules) state.stacks[state.played] = parseStack(rules);
  imports.clear();
}

/** Adds items to a list, numbering any whose name is taken. @param {any} owner @param {string} key @param {any[]} items */
function add(owner, key, items) {
  const list = (owner[key] ??= []);
  for (const item of items) {
    const { description, ...own } = item;
    const names = [own.name, ..."BCDEFGHIJKLMNOPQRSTUVWXYZ".split("").map((letter) => `${own.name} ${letter}`)];
    list.push({ ...own, name: names.find((name) => list.every((/** @type {any} */ other) => other.name !== name)) });
  }
}

/** @param {(string | number)[]} path @param {any} fighter @param {any} schema */
function fighterForm(path, fighter, schema) {
  const [id, keys] = [path.join("."), keysOf(schema)];
  const weaponForm = (/** @type {any} */ weapon, /** @type {number} */ index) =>
    element("fieldset", { id: `${id}.weapon.${index}` },
      element("legend", {}, weapon.name ?? "Weapon"),
      fields([...path, "weapon", index], keys.weapon, MAIN_WEAPON_KEYS),
      fold(`${id}.weapon.${index}:more`, "More", () => fields([...path, "weapon", index], keys.weapon, otherKeys(keys.weapon, MAIN_WEAPON_KEYS))),
      button("Remove weapon", () => (fighter.weapon.splice(index, 1), on.reshaped())));
  const table = (/** @type {string} */ key) => fold(`${id}.${key}`, labelOf(key), () => fields([...path, key], keys[key], otherKeys(keys[key])));
  return [
    fields(path, schema, MAIN_FIGHTER_KEYS),
    element("fieldset", { id: `${id}.armor` },
      element("legend", {}, "Armor"),
      fields([...path, "armor"], keys.armor, otherKeys(keys.armor, ["name"])),
      picker(`${id}:wear`, "Wear", [{ name: "No armor", group: "None" }, ...catalog.armor], ({ name, description, group, ...armor }) => set([...path, "armor"], group ? "" : armor))),
    (fighter.weapon ?? []).map(weaponForm),
    picker(`${id}:arm`, "Add a weapon", catalog.weapons, (weapon) => add(fighter, "weapon", [weapon])),
    ["tactics", "hand_to_hand", "gunnery", "cover", "saves", "cast_field"].map(table),
    fold(`${id}:more`, "More", () => fields(path, schema, otherKeys(schema, [...MAIN_FIGHTER_KEYS, "count"]))),
  ];
}

/** @param {number} side @param {any} fighter @param {number} index @param {any} schema */
function fighterRow(side, fighter, index, schema) {
  const path = ["scenario", "side", side, "fighter", index];
  const count = element("input", {
    id: `${path.join(".")}.count`, type: "number", min: 0, max: 200, value: fighter.count ?? 1, "aria-label": `How many of ${fighter.name}`,
    input: (/** @type {any} */ event) => (set([...path, "count"], event.target.value), on.edited()),
  });
  const remove = () => (state.scenario.side[side].fighter.splice(index, 1), opened.clear(), on.reshaped());
  const gear = element("span", { class: "hint" }, ` ${(fighter.weapon ?? []).map((/** @type {any} */ weapon) => weapon.name).join(", ")}`);
  return element("div", { class: "fighter" },
    fold(path.join("."), [fighter.name, gear], () => fighterForm(path, fighter, schema)),
    element("div", { class: "actions" }, count, button("✕", remove, { "aria-label": `Remove ${fighter.name}` })));
}

/** @param {number} side */
function importForm(side) {
  const text = element("textarea", { id: `paste-${side}`, rows: 6, "aria-label": "A stat block", placeholder: "Sergeant Vale\nHit Points: 32, S.D.C.: 45\nLaser rifle: 3D6 M.D., range 2,000 ft" });
  const account = element("div", { role: "status" });
  const take = async (/** @type {string} */ name, /** @type {Blob} */ content) => {
    try {
      const answer = await post(`import/${encodeURIComponent(name)}`, content);
      add(state.scenario.side[side], "fighter", answer.fighters);
      imports.set(side, answer);
      on.reshaped();
    } catch (error) {
      account.replaceChildren(element("pre", { class: "fault" }, error.message));
    }
  };
  for (const kind of ["understood", "warnings", "assumed", "ignored"]) {
    account.append(...(imports.get(side)?.[kind] ?? []).map((/** @type {string} */ line) => element("p", { class: "hint" }, `${labelOf(kind)}: ${line}`)));
  }
  const upload = element("input", { type: "file", id: `upload-${side}`, accept: ".csv,.tsv,.xlsx,.xls,.ods,.json,.txt,.md", change: () => upload.files[0] && take(upload.files[0].name, upload.files[0]) });
  return [
    text,
    element("div", { class: "actions" }, button("Add this character", () => take("the stat block", new Blob([text.value])), { id: `read-${side}` })),
    element("div", { class: "field" }, element("label", { for: upload.id }, "Or a file: a spreadsheet with one fighter a row, or a character tool's JSON"), upload),
    account,
  ];
}

/** @param {any} side @param {number} index */
function sideForm(side, index) {
  const [path, schema] = [["scenario", "side", index], keysOf(catalog.schemas.scenario).side];
  return element("fieldset", { id: path.join(".") },
    element("legend", {}, `${side.name ?? ""} (${index ? "the foes" : "whose risk is reported"})`),
    (side.fighter ?? []).map((/** @type {any} */ fighter, /** @type {number} */ at) => fighterRow(index, fighter, at, keysOf(schema).fighter)),
    element("div", { class: "actions" }, picker(`add-${index}`, "Add a fighter", catalog.fighters, (party) => add(side, "fighter", party.fighters))),
    fold(`import-${index}`, "Paste a stat block, or upload a roster", () => importForm(index)),
    fold(`${path.join(".")}.care`, "Care after the fight", () => fields([...path, "care"], keysOf(schema).care, otherKeys(keysOf(schema).care))),
    ["cover", "tactics"].map((key) => fold(`${path.join(".")}.${key}`, `${labelOf(key)} for all`, () => fields([...path, key], keysOf(schema)[key], otherKeys(keysOf(schema)[key])))),
    fold(`${path.join(".")}:more`, "Name, surprise and retreat", () => fields(path, schema, otherKeys(schema))));
}

export function encounterControls() {
  const { scenario } = state;
  const played = element("select", { id: "played", change: () => ((state.played = Number(played.value)), on.edited()) },
    state.stacks.map((stack, index) => element("option", { value: index, selected: index === state.played }, stackText(stack))));
  const top = fields(["scenario"], catalog.schemas.scenario, ["name", "distance"]);
  top.append(element("div", { class: "field" }, element("label", { for: "played" }, "Rules"), played));
  const foes = scenario.side[1].fighter ?? [];
  const commonest = foes.reduce((/** @type {number} */ best, /** @type {any} */ foe, /** @type {number} */ index) => (Number(foe.count ?? 1) > Number(foes[best].count ?? 1) ? index : best), 0);
  const varied = element("select", { id: "varied", "aria-label": "Which foe to count" }, foes.map((/** @type {any} */ foe, /** @type {number} */ index) => element("option", { value: index, selected: index === commonest }, foe.name)));
  const extra = (/** @type {string} */ key, /** @type {string} */ noun) =>
    scenario[key]?.length > 0 && element("div", { class: "actions", id: `scenario.${key}` }, `This scenario also has ${noun}.`, button("Remove them", () => (delete scenario[key], on.reshaped())));
  const conditions = keysOf(catalog.schemas.scenario).conditions;
  return [
    picker("example", "Start from an example or a file", catalog.scenarios, load),
    top,
    scenario.side.map(sideForm),
    foes.length > 0 && element("div", { class: "actions" }, button("How many can they take?", () => on.solve(Number(varied.value)), { id: "solve", class: "primary" }), varied),
    fold("scenario.conditions", "Light, visibility and weather", () => fields(["scenario", "conditions"], conditions, otherKeys(conditions))),
    extra("hazard", "hazards"),
    extra("next", "later fights"),
  ];
}
