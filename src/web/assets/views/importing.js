// Fighters from the library, a pasted stat block or a file.

import { h } from "../dom.js";
import { withLineInWords } from "../faults.js";
import { actions, button, draft, outcome, tell, typed } from "../form/parts.js";
import { fileField, readAs } from "../form/uploads.js";
import { edit, state } from "../state.js";
import { inPlainWords, sentence } from "../words.js";
import { fightersOf } from "../work/assumptions.js";
import { idOf, listAt, valueAt, withValue } from "../work/paths.js";
import { namesAt, withFighters } from "../work/sides.js";
import { LOCAL, withoutBlurbs } from "../work/work.js";
import { fighterSchema } from "./fighter.js";

/** @typedef {import("../work/paths.js").Path} Path */
/** @typedef {import("../work/work.js").Work} Work */
/** @typedef {import("../work/work.js").Json} Json */

const SHEETS = ".csv,.tsv,.xlsx,.xlsm,.xls,.ods,.json,.txt,.md,.toml";
const SAMPLE = "Sergeant Vale\nHit Points: 32, S.D.C.: 45\nLaser rifle: 3D6 M.D., range 2,000 ft";

/** @param {Path} side */
const outcomeId = (side) => `${idOf(side)}:import`;

/** A fighter is either a creature or of flesh. */
const [OF_CREATURES, OF_FLESH] = [
  ["mdc", "mdc_left"],
  ["hp", "sdc", "hp_left", "sdc_left"],
];

/** A fighter or a weapon, with what its namesake in a list says laid over it. @param {Json} old @param {Json[]} list @returns {Json} */
function updated(old, list) {
  const newer = list.find(({ name }) => name === old.name);
  if (!newer) return old;
  const outdated = ["$assumed", ...("mdc" in newer ? OF_FLESH : OF_CREATURES)];
  const kept = Object.fromEntries(Object.entries(old).filter(([key]) => !outdated.includes(key)));
  const olderWeapon = (/** @type {Json} */ own) => listAt(old, ["weapon"]).find(({ name }) => name === own.name) ?? own;
  const weapon = newer.weapon?.map((/** @type {Json} */ own) => updated(olderWeapon(own), newer.weapon));
  return { ...kept, ...newer, ...(weapon && { weapon }) };
}

/** A file that comes again brings newer sheets for the same people. @param {Work} work @param {Path} side @param {Json[]} fighters */
function withNewerSheets(work, side, fighters) {
  const list = [...side, "fighter"];
  const newer = (/** @type {Json} */ old) => updated(old, fighters);
  const others = fighters.filter(({ name }) => !namesAt(work, list).includes(name));
  return withFighters(withValue(work, list, listAt(work, list).map(newer)), side, others);
}

/**
 * @param {Path} side
 * @param {import("../engine.js").FightersEntry & { group?: string }} entry
 * @param {{ replaces?: boolean }} [how]
 */
export function takeFighters(side, entry, { replaces = false } = {}) {
  const isBuiltIn = entry.group !== undefined && entry.group !== LOCAL;
  const tidy = (/** @type {Json} */ keys) => (isBuiltIn ? withoutBlurbs(keys) : keys);
  const fighters = fightersOf(entry, fighterSchema()).map(tidy);
  const present = namesAt(state.work, [...side, "fighter"]);
  const take = (/** @type {Work} */ work) => {
    if (present.length || !entry.side) return (replaces ? withNewerSheets : withFighters)(work, side, fighters);
    // A party that has the side to itself brings its care and its tactics too.
    const own = valueAt(work, side);
    return withValue(work, side, { ...own, ...tidy(entry.side), name: own.name });
  };
  const names = Map.groupBy(namesAt(fighters, []), (name) =>
    replaces && present.includes(name) ? "Updated" : "Added",
  );
  const lines = [...(entry.warnings ?? []), ...(entry.ignored ?? []).map((line) => `ignored: ${line}`)];
  const doubts = entry.assumptions?.length ? " What was assumed is shown at its field." : "";
  const rest = names.has("Updated") ? " What the file does not say stays as it was." : "";
  edit(take, {
    notice: [...names].map(([verb, whom]) => `${verb} ${whom.join(", ")}.`).join(" ") + rest + doubts,
    folds: { ...state.folds, ...(lines.length > 0 && { [outcomeId(side)]: true }) },
  });
  tell(outcomeId(side), { lines: lines.map((line) => sentence(withLineInWords(inPlainWords(line)))) });
}

/** @param {Path} side */
export function importForm(side) {
  const [id, pasteId] = [outcomeId(side), `${idOf(side)}:paste`];
  const takePaste = async () => {
    if (!state.drafts[pasteId]?.trim()) return tell(id, { lines: ["Paste a character into the box first."] });
    const entry = await readAs(id, "fighters", "the pasted text", new Blob([state.drafts[pasteId] ?? ""]));
    if (!entry) return;
    draft(pasteId, "");
    takeFighters(side, entry);
  };
  const takeFile = async (/** @type {string} */ name, /** @type {Blob} */ content) => {
    const entry = await readAs(id, "fighters", name, content);
    if (entry) takeFighters(side, entry, { replaces: true });
  };
  const box = h("textarea", {
    id: pasteId,
    rows: 5,
    placeholder: SAMPLE,
    value: state.drafts[pasteId] ?? "",
    oninput: (/** @type {Event} */ event) => draft(pasteId, typed(event)),
  });
  return [
    h("div", { class: "field" }, h("label", { for: pasteId }, "Stat blocks, or rows from a spreadsheet"), box),
    actions(button("Add these", takePaste, { id: `${pasteId}:take` })),
    fileField(
      `${idOf(side)}:upload`,
      "Or a file: a spreadsheet, a character tool's export, or a party",
      SHEETS,
      takeFile,
    ),
    outcome(id),
  ];
}
