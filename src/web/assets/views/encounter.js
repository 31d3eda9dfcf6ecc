// The encounter: where it starts from, its ground, its sides and its later fights.

import { h } from "../dom.js";
import { fields } from "../form/fields.js";
import { folderField } from "../form/folder.js";
import { actions, button, entryPicker, fold, messages, outcome } from "../form/parts.js";
import { control, otherKeys, section } from "../form/records.js";
import { keysOf } from "../form/schema.js";
import { faultyFiles, fileField, readAs } from "../form/uploads.js";
import { shelveOwnEncounter } from "../shelf.js";
import { edit, state } from "../state.js";
import { hintOf } from "../words.js";
import { differing, titleOf } from "../work/layers.js";
import { itemPaths } from "../work/sides.js";
import { emptyScenario, withScenario } from "../work/work.js";
import { hazards, laterFights } from "./day.js";
import { sideCard } from "./side.js";
import { playedField } from "./stack.js";

const SCENARIO = ["scenario"];
const MAIN_KEYS = ["name", "distance"];

/** @param {Parameters<typeof withScenario>[1]} entry @param {import("../state.js").Edit} how */
function replaceWith(entry, how) {
  shelveOwnEncounter();
  state.outcomes = {};
  edit((work) => withScenario(work, entry), how);
}

/** @param {Parameters<typeof withScenario>[1]} entry */
function open(entry) {
  const edited = differing(state.work, entry.layers).map(({ file }) => titleOf(file, state.work));
  const notice = [
    `Opened ${entry.title}.`,
    entry.stack && "It names its own rules, and is played under them; your two sets are as they were.",
    edited.length > 0 && `It uses your own version of ${edited.join(" and ")}, which differs from the file's.`,
  ];
  replaceWith(entry, { notice: notice.filter(Boolean).join(" "), folds: { start: true } });
}

function startEmpty() {
  const entry = { title: emptyScenario().name, scenario: emptyScenario(), stack: null, layers: [] };
  replaceWith(entry, { notice: "Started an empty encounter.", folds: {} });
}

/** @param {string} name @param {Blob} content */
async function openFile(name, content) {
  const entry = await readAs("open", "scenario", name, content);
  if (entry) open(entry);
}

function starting() {
  const words = { label: "An example or a saved encounter", verb: "Open" };
  return [
    entryPicker("example", words, state.catalog.scenarios, ({ name }) => name, open),
    fileField("open", "Or an encounter that you downloaded", ".toml", openFile),
    outcome("open"),
    folderField(),
  ];
}

export function encounterView() {
  const schema = state.catalog.schemas.scenario;
  const main = (/** @type {string} */ key) =>
    control([...SCENARIO, key], keysOf(schema)[key], { tip: hintOf([...SCENARIO, key], keysOf(schema)[key]) });
  return [
    h(
      "div",
      { class: "start" },
      fold("start", { title: "Open an example or a file" }, starting),
      actions(button("Start empty", startEmpty, { id: "start-empty" })),
    ),
    faultyFiles(),
    messages("scenario"),
    fields(MAIN_KEYS.map(main), playedField()),
    itemPaths(state.work, [...SCENARIO, "side"]).map(sideCard),
    hazards(SCENARIO, schema),
    laterFights(),
    section(SCENARIO, schema, "Light, weather and more", otherKeys(schema, [...MAIN_KEYS, "side", "hazard", "next"])),
  ];
}
