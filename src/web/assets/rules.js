// The two stacks, side by side.

import { catalog, element, on, state } from "./common.js";
import { choicesOf, fold, keysOf, opened } from "./forms.js";

const TITLES = ["Reference", "Your rules"];
const RATIOS = [1, 2, 3, 5, 8, 10, 15, 20, 25, 30, 40, 50, 75, 100, 200, 500, 1000];

/** Each stack's settings as the server last resolved them. @type {any[]} */
let resolved = [];

/** @param {number} stack @param {string} key @param {string} value */
function rule(stack, key, value) {
  if (value.trim()) state.stacks[stack].settings[key] = value.replaceAll("+", "").trim();
  else delete state.stacks[stack].settings[key];
  on.edited();
}

/** @param {any} layer */
const isPosted = (layer) => layer.group === "House rules";

/** @param {import("./common.js").Stack} stack @param {number} index */
function stackForm(stack, index) {
  const edition = element("select", { id: `edition-${index}`, change: () => ((stack.edition = edition.value), on.edited()) },
    ["ultimate", "classic"].map((name) => element("option", { selected: name === stack.edition }, name)));
  const slider = element("input", {
    id: `ratio-${index}`, type: "range", min: 0, max: RATIOS.length - 1,
    input: () => (rule(index, "mdc_ratio", String(RATIOS[slider.value])), showRatio(index, RATIOS[slider.value])),
  });
  const layerSwitch = (/** @type {any} */ layer) => {
    const toggle = (/** @type {any} */ event) => {
      stack.layers = stack.layers.filter((name) => name !== layer.name).concat(event.target.checked ? [layer.name] : []);
      // The slider's ruling would otherwise hide a layer's own ratio.
      if (layer.name.startsWith("ratio-")) delete stack.settings.mdc_ratio;
      on.edited();
    };
    return element("label", { class: "switch", title: layer.description },
      element("input", { id: `layer-${index}-${layer.name}`, type: "checkbox", role: "switch", checked: stack.layers.includes(layer.name), change: toggle }), layer.name);
  };
  const posted = catalog.layers.filter(isPosted);
  if (posted.some((/** @type {any} */ layer) => stack.layers.includes(layer.name))) opened.add(`posted-${index}`);
  return element("fieldset", {},
    element("legend", {}, TITLES[index]),
    element("div", { class: "field" }, element("label", { for: edition.id }, "Edition"), edition),
    element("div", { class: "field" }, element("label", { for: slider.id, id: `ratio-label-${index}` }, "Ratio"), slider),
    catalog.layers.filter((/** @type {any} */ layer) => !isPosted(layer)).map(layerSwitch),
    fold(`posted-${index}`, "Players' house rules", () => posted.map(layerSwitch)));
}

/** @param {[string, any]} entry */
function settingForm([key, schema]) {
  const choices = choicesOf(schema);
  const isTable = !choices && key !== "burst_multipliers" && (keysOf(schema) || schema.additionalProperties);
  const input = (/** @type {any} */ stack, /** @type {number} */ index) => {
    const attributes = { id: `setting-${index}-${key}`, "aria-label": `${key} in ${TITLES[index]}`, input: (/** @type {any} */ event) => rule(index, key, event.target.value) };
    const made = choices ? element("select", attributes, ["", ...choices].map((value) => element("option", { value }, value))) : element("input", attributes);
    made.value = stack.settings[key] ?? "";
    return made;
  };
  return element("div", { class: "setting" },
    element("p", {}, element("code", {}, key)),
    element("p", { class: "hint" }, schema.description, isTable && " A layer file in this folder can replace it."),
    !isTable && element("div", { class: "stacks" }, state.stacks.map(input)));
}

/** @param {number} index @param {number} ratio */
function showRatio(index, ratio) {
  const slider = /** @type {HTMLInputElement} */ (document.getElementById(`ratio-${index}`));
  if (!slider) return;
  slider.value = String(RATIOS.findIndex((step) => step >= ratio));
  slider.setAttribute("aria-valuetext", `1 to ${ratio}`);
  document.getElementById(`ratio-label-${index}`).textContent = `Ratio: 1 M.D. is ${ratio} S.D.C.`;
}

/** Shows what each setting comes to where no value is typed. @param {any[]} [stacks] */
export function showResolved(stacks = resolved) {
  resolved = stacks;
  resolved.forEach(({ settings }, index) => {
    showRatio(index, settings.mdc_ratio);
    for (const [key, value] of Object.entries(settings)) {
      const input = /** @type {any} */ (document.getElementById(`setting-${index}-${key}`));
      const shown = Array.isArray(value) ? value.join("/") : typeof value === "object" ? "a table" : String(value);
      if (input?.options) input.options[0].textContent = key in state.stacks[index].settings ? "as the layers have it" : `(${shown})`;
      else if (input) input.placeholder = shown;
      if (input && input !== document.activeElement) input.value = state.stacks[index].settings[key] ?? "";
    }
  });
}

/** Buttons of which one is chosen. @param {"study" | "pick"} key @param {string} legend @param {Record<string, string>} options */
export const choice = (key, legend, options) =>
  element("fieldset", {}, element("legend", {}, legend), Object.entries(options).map(([value, label]) =>
    element("label", { class: "switch" }, element("input", { id: `${key}-${value}`, type: "radio", name: key, checked: state[key] === value, change: () => ((state[key] = value), on.edited()) }), label)));

export const rulesControls = () => [
  element("div", { class: "stacks" }, state.stacks.map(stackForm)),
  choice("study", "Show", { compare: "What changes", sweep: "Every ratio", ablate: "Which rule did it" }),
  fold("layers", "What each layer is", () => catalog.layers.map((/** @type {any} */ layer) => element("p", { class: "hint" }, element("code", {}, layer.name), ` ${layer.description ?? ""}`))),
  fold("settings", "Every setting", () => (queueMicrotask(showResolved), Object.entries(keysOf(catalog.schemas.settings)).map(settingForm))),
];
