// Form fields, made from the file formats' own schemas. The server reads what is typed, so a field
// takes whatever a file does.

import { element, on, state } from "./common.js";

const LABELS = { hp: "Hit Points", sdc: "S.D.C.", mdc: "M.D.C.", ppe: "P.P.E.", isp: "I.S.P.", natural_ar: "Natural armor rating", pe: "P.E.", pp: "P.P.", ps: "P.S.", ar: "Armor rating", head: "Helmet", left: "Points left", hp_left: "Hit Points left", sdc_left: "S.D.C. left", mdc_left: "M.D.C. left", level: "Level", after: "Arrives after" };
const HIDDEN = ["format", "from", "description", "rules", "library_name", "resists"];

/** Which folds are open, so that redrawing leaves them so. @type {Set<string>} */
export const opened = new Set();

/** The keys of a record, or of a list's items. @param {any} schema @returns {Record<string, any> | undefined} */
export const keysOf = (schema) => schema.properties ?? schema.anyOf?.map((/** @type {any} */ option) => keysOf(option.items ?? option)).find(Boolean);

/** The names that a key takes, if it takes only names. @param {any} schema @returns {string[] | undefined} */
export function choicesOf(schema) {
  if (String(schema.type) === "boolean,string" && !schema.description?.includes("skill such")) return ["true", "false"];
  const lists = (schema.anyOf ?? [schema]).filter((/** @type {any} */ option) => !option.properties).map((/** @type {any} */ option) => option.enum);
  return lists.length && lists.every(Boolean) ? lists.flat() : undefined;
}

/** @param {string} key */
export const labelOf = (key) => LABELS[key] ?? key[0].toUpperCase() + key.slice(1).replaceAll("_", " ");

/** Sets a value in the state; an empty one removes the key, and any table that this empties. @param {(string | number)[]} path @param {any} value */
export function set(path, value) {
  const parent = path.slice(0, -1).reduce((table, key) => (table[key] ??= {}), /** @type {any} */ (state));
  if (value !== "") parent[path.at(-1)] = value;
  else if (delete parent[path.at(-1)] && !Object.keys(parent).length && typeof path.at(-2) === "string") set(path.slice(0, -1), "");
}

/** A text box or a list. Its id is its path, which is how the server names a faulty value. @param {(string | number)[]} path @param {any} schema */
export function field(path, schema) {
  const [id, choices] = [path.join("."), choicesOf(schema)];
  const attributes = { id, title: schema.description, input: (/** @type {any} */ event) => (set(path, event.target.value.trim() && event.target.value), on.edited()) };
  const input = choices
    ? element("select", attributes, ["", ...choices].map((choice) => element("option", { value: choice }, choice || "default")))
    : element("input", { ...attributes, autocomplete: "off", spellcheck: "false" });
  input.value = path.reduce((table, key) => table?.[key], /** @type {any} */ (state)) ?? "";
  return element("div", { class: "field" }, element("label", { for: id }, labelOf(String(path.at(-1)))), input);
}

/** @param {(string | number)[]} path @param {any} schema @param {string[]} keys */
export const fields = (path, schema, keys) => element("div", { class: "fields", id: `${path.join(".")}:${keys[0]}` }, keys.map((key) => field([...path, key], keysOf(schema)[key])));

/** A record's plain keys, less some. @param {any} schema @param {string[]} [shown] */
export const otherKeys = (schema, shown = []) => Object.entries(keysOf(schema)).filter(([key, own]) => !keysOf(own) && !shown.includes(key) && !HIDDEN.includes(key)).map(([key]) => key);

/** Content that is built when it is first opened. @param {string} id @param {any} summary @param {() => any} content */
export function fold(id, summary, content) {
  const details = element("details", { id, open: opened.has(id) }, element("summary", { id: `${id}:summary` }, summary));
  details.fill = () => details.children.length > 1 || details.append(element("div", {}, content()));
  details.addEventListener("toggle", () => (details.open ? (opened.add(id), details.fill()) : opened.delete(id)));
  if (details.open) details.fill();
  return details;
}

/** A list that does something with the entry picked. @param {string} id @param {string} prompt @param {any[]} entries @param {(entry: any) => void} pick */
export function picker(id, prompt, entries, pick) {
  const groups = Map.groupBy(entries.entries(), ([, entry]) => entry.group ?? "Library");
  const options = [...groups].map(([label, members]) => element("optgroup", { label }, members.map(([index, entry]) => element("option", { value: index }, entry.title ?? entry.name))));
  const list = element("select", { id, "aria-label": prompt }, element("option", { value: "" }, `${prompt}…`), options);
  const take = () => list.value && (pick(structuredClone(entries[list.value])), on.reshaped());
  // Arrow keys change a closed list at every step, so the keyboard confirms with Enter.
  let isBrowsing = false;
  list.addEventListener("keydown", (/** @type {KeyboardEvent} */ event) => (event.key === "Enter" ? setTimeout(take) : (isBrowsing = true)));
  list.addEventListener("pointerdown", () => (isBrowsing = false));
  list.addEventListener("change", () => isBrowsing || take());
  return list;
}

/** Shows each fault at its field, or at the nearest thing that holds it. @param {import("./common.js").Problem[]} problems */
export function showFaults(problems) {
  document.querySelectorAll(".fault.shown").forEach((fault) => fault.remove());
  document.querySelectorAll("[aria-invalid]").forEach((input) => ["aria-invalid", "aria-describedby"].forEach((name) => input.removeAttribute(name)));
  problems.forEach((problem, index) => {
    const parts = (problem.place ?? "").split(".");
    const holder = parts.map((_, cut) => document.getElementById(parts.slice(0, parts.length - cut).join("."))).find(Boolean);
    const fault = element("p", { class: "fault shown", id: `fault-${index}` }, `${problem.message}; ${problem.remedy}`);
    if (!holder?.matches("input, select")) return holder?.after(fault);
    holder.setAttribute("aria-invalid", "true");
    holder.setAttribute("aria-describedby", fault.id);
    (holder.closest(".actions")?.parentElement ?? holder.parentElement).append(fault);
  });
}
