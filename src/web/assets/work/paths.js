// Reading and changing the work by paths. A change makes a new work, so that the old one can come back.

/** @typedef {(string | number)[]} Path */
/** @typedef {import("./work.js").Json} Json */

/** A field's id is also the place that the engine gives its faults. @param {Path} path */
export const idOf = (path) => path.join(".");

/** @param {Json} root @param {Path} path @returns {Json} */
export function valueAt(root, path) {
  return path.reduce((table, key) => (isTable(table) && Object.hasOwn(table, key) ? table[key] : undefined), root);
}

/** @param {Json} value A list counts too. */
export const isTable = (value) => typeof value === "object" && value !== null;

/** @param {Json} root @param {Path} path @returns {Json[]} */
export function listAt(root, path) {
  const value = valueAt(root, path);
  return Array.isArray(value) ? value : [];
}

/** `undefined` removes a key, or a list's item. @template T @param {T} root @param {Path} path @param {Json} value @returns {T} */
export function withValue(root, path, value) {
  if (!path.length) return value;
  const [key, ...rest] = path;
  const inner = withValue(valueAt(root, [key]), rest, value);
  if (typeof key === "number") {
    const items = inner === undefined ? [] : [inner];
    return /** @type {T} */ (listAt(root, []).toSpliced(key, 1, ...items));
  }
  /** @type {Json} */
  const table = { ...(isTable(root) && root), [key]: inner };
  if (inner === undefined) delete table[key];
  return table;
}

/** @template T @param {T} root @param {Path} path @param {Json[]} items @returns {T} */
export const withItems = (root, path, items) => withValue(root, path, [...listAt(root, path), ...items]);

/**
 * As the engine takes it: without the page's own notes, or the tables that clearing a field leaves empty.
 * @param {Json} value
 * @param {string} [key] An effect may be empty, as a mere mark.
 * @returns {Json}
 */
export function tidied(value, key) {
  if (Array.isArray(value)) return value.map((item) => tidied(item));
  if (!isTable(value)) return value;
  const entries = Object.entries(value).map(([own, inner]) => [own, tidied(inner, own)]);
  const isKept = (/** @type {Json[]} */ [own, inner]) =>
    own !== "$assumed" && (!isTable(inner) || Object.keys(inner).length > 0 || key === "effects");
  return Object.fromEntries(entries.filter(isKept));
}
