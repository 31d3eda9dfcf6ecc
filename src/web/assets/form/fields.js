// A labelled box or list for one value of the work. The engine reads what is typed, so a box takes whatever a file does.

import { h } from "../dom.js";
import { messagesWithin } from "../faults.js";
import { edit, state } from "../state.js";
import { labelOf, valueInWords } from "../words.js";
import { settled } from "../work/assumptions.js";
import { idOf, valueAt, withValue } from "../work/paths.js";
import { messages, options, typed } from "./parts.js";

/** @typedef {import("../work/paths.js").Path} Path */
/** @typedef {import("../work/work.js").Work} Work */
/** @typedef {import("./parts.js").Option} Option */

/**
 * @typedef {object} Look
 * @property {string} [label]
 * @property {string} [fullLabel] For screen readers, where the label leans on what is beside it.
 * @property {string} [hint] Shown under it.
 * @property {string} [tip] Shown only when pointed at.
 * @property {string} [blank] What it comes to when left blank.
 * @property {string} [absent] What it holds when the work has nothing there. Then a blank is kept, as a fault.
 * @property {string} [shown] In place of the work's value.
 * @property {string[]} [suggestions]
 * @property {boolean} [isWide]
 * @property {boolean} [isInRow] Its messages go under the whole row, so that it stays put as one types.
 * @property {(work: Work, text: string) => Work} [change] In place of setting the value.
 * @property {import("../dom.js").Child} [after]
 */

/** @param {Path} path @param {Look} look @param {string} text */
function enter(path, { absent, change }, text) {
  const value = text.trim() || absent !== undefined ? text : undefined;
  const entered = (/** @type {Work} */ work) => (change ? change(work, text) : withValue(work, path, value));
  edit((work) => settled(entered(work), idOf(path)), { run: idOf(path) });
}

/** @param {Path} path @param {Look} look */
function textAt(path, { absent = "", shown }) {
  const value = shown ?? valueAt(state.work, path) ?? absent;
  return typeof value === "object" ? valueInWords(value) : String(value);
}

/**
 * @param {Path} path
 * @param {Look} look
 * @param {(attributes: Record<string, any>) => import("../dom.js").Child} control
 */
function labelled(path, look, control) {
  const id = idOf(path);
  const value = textAt(path, look);
  const list = messagesWithin(id);
  const described = [list.length > 0 && `${id}:messages`, look.hint && `${id}:hint`].filter(Boolean);
  // A space would make two ids of one.
  const describedBy = id.includes(" ") ? "" : described.join(" ");
  const told = messages(id, list, value);
  const field = h(
    "div",
    { class: look.isWide ? "field wide" : "field", key: id },
    h("label", { for: id }, look.label ?? labelOf(path)),
    control({
      id,
      value,
      title: look.tip,
      "aria-label": look.fullLabel,
      "aria-invalid": list.some((message) => message.kind === "fault") && "true",
      "aria-describedby": describedBy || undefined,
      "aria-description": describedBy ? undefined : list.map((message) => message.text).join(" ") || undefined,
      onblur: () => (state.run = ""),
    }),
    !look.isInRow && told,
    look.hint && h("p", { class: "hint", id: `${id}:hint` }, look.hint),
    look.after,
  );
  return [field, look.isInRow && told];
}

const VERBATIM = { autocomplete: "off", autocapitalize: "off", spellcheck: "false" };

/** @param {Path} path @param {Look} [look] */
export function textField(path, look = {}) {
  const oninput = (/** @type {Event} */ event) => enter(path, look, typed(event));
  const list = look.suggestions && `${idOf(path)}:suggestions`;
  return labelled(path, look, (attributes) => [
    h("input", { ...attributes, ...VERBATIM, type: "text", placeholder: look.blank, list, oninput }),
    look.suggestions &&
      h(
        "datalist",
        { id: list },
        look.suggestions.map((value) => h("option", { value })),
      ),
  ]);
}

/** @param {Path} path @param {Look} [look] */
export function formulaField(path, look = {}) {
  const oninput = (/** @type {Event} */ event) => enter(path, look, typed(event));
  const lines = textAt(path, look).split("\n");
  const rows = lines.reduce((sum, line) => sum + 1 + Math.floor(line.length / 38), 0);
  return labelled(path, { isWide: true, ...look }, (attributes) =>
    h("textarea", { ...attributes, ...VERBATIM, class: "formula", rows, placeholder: look.blank, oninput }),
  );
}

/** It can be left blank if `look` says what that comes to. @param {Path} path @param {Option[]} list @param {Look} [look] */
export function choiceField(path, list, look = {}) {
  const onchange = (/** @type {Event} */ event) => enter(path, look, typed(event));
  const value = textAt(path, look);
  const known = [...(look.blank === undefined ? [] : [{ value: "", label: `(${look.blank})` }]), ...list];
  const all = known.some((option) => option.value === value) ? known : [...known, { value, label: value }];
  return labelled(path, look, (attributes) => h("select", { ...attributes, onchange }, options(all)));
}

/** @param {string[]} values @returns {Option[]} */
export const plainOptions = (values) => values.map((value) => ({ value, label: valueInWords(value) }));

/** Each stands for its index. @param {string[]} labels @returns {Option[]} */
export const optionsFrom = (labels) => labels.map((label, index) => ({ value: String(index), label }));

/** @param {...import("../dom.js").Child} children */
export const fields = (...children) => h("div", { class: "fields" }, children);
