// The files that the static page keeps, in place of a served folder.

import { askAgain } from "../answers.js";
import { h } from "../dom.js";
import { folder, readCatalog } from "../engine.js";
import { faultsOf } from "../faults.js";
import { update } from "../state.js";
import { actions, button, hint, outcome, tell } from "./parts.js";
import { chosenFiles } from "./uploads.js";

const ID = "folder";

/** @param {() => Promise<void>} change @param {string} notice */
async function changeFolder(change, notice) {
  try {
    await change();
    tell(ID, {});
    update({ catalog: await readCatalog(), notice: { text: notice }, focus: ID });
    askAgain();
  } catch (error) {
    tell(ID, { faults: faultsOf(error) });
  }
}

export function folderField() {
  if (!folder) return null;
  const { names, add, remove } = folder;
  const onchange = (/** @type {Event} */ event) => {
    const files = chosenFiles(event);
    if (files.length) changeFolder(() => add(files), `Added ${files.map(({ name }) => name).join(", ")} to the lists.`);
  };
  const removal = (/** @type {string} */ name) =>
    button(`${name} ×`, () => changeFolder(() => remove(name), `Took ${name} off the lists.`), {
      key: name,
      "aria-label": `Take ${name} off the lists`,
    });
  return [
    h(
      "div",
      { class: "field wide", key: ID },
      h("label", { for: ID }, "Your files: add encounters, parties and rules to the lists"),
      h("input", { id: ID, type: "file", multiple: true, onchange }),
    ),
    hint("Copies stay in this browser. A file that names others, such as its party, finds them among these."),
    actions(names().map(removal)),
    outcome(ID),
  ];
}
