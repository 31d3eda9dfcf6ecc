// Views describe elements, and `patch` makes the document match, keeping focus and carets where they are.

/**
 * @typedef {object} Tree
 * @property {string} tag
 * @property {Record<string, any>} attributes
 * @property {(Tree | string)[]} children
 * @property {Set<string>} ids Its own, and all those inside it.
 */
/** @typedef {Tree | string | number | false | null | undefined | Children} Child */
/** @typedef {Child[]} Children */

/** What each element was last drawn from. @type {WeakMap<Node, Tree>} */
const drawn = new WeakMap();

/**
 * Children are text or elements, never markup. The attribute `html` is only for what the engine has escaped.
 * @param {string} tag
 * @param {Record<string, any>} attributes
 * @param {...Child} children
 * @returns {Tree}
 */
export function h(tag, attributes, ...children) {
  const flat = flattened(children);
  const ids = new Set(flat.flatMap(idsOf));
  if (attributes.id) ids.add(attributes.id);
  return { tag, attributes, children: flat, ids };
}

/** @param {Tree | string} tree */
const idsOf = (tree) => (typeof tree === "string" ? [] : [...tree.ids]);

/** @param {Child} child @returns {(Tree | string)[]} */
function flattened(child) {
  if (Array.isArray(child)) return child.flatMap(flattened);
  if (typeof child === "number") return [String(child)];
  return child ? [child] : [];
}

/** Trees with one key can stand for each other. @param {Tree | string | undefined} tree */
function keyOf(tree) {
  if (typeof tree !== "object") return "text";
  return `${tree.tag} ${tree.attributes.key ?? tree.attributes.id ?? tree.attributes.class ?? ""}`;
}

/** Whether a node holds one of a tree's controls. @param {Node} node @param {Tree | string} tree */
const holdsPartOf = (node, tree) => idsOf(tree).some((id) => drawn.get(node)?.ids.has(id));

/**
 * A node for each tree, from among a parent's where there is one. Those that are left over go.
 * @param {Element} parent
 * @param {(Tree | string)[]} trees
 */
function claimNodes(parent, trees) {
  const spare = Map.groupBy([...parent.childNodes], (node) => keyOf(drawn.get(node)));
  const alike = (/** @type {Tree | string} */ tree) => spare.get(keyOf(tree)) ?? [];
  // Rows come and go, so a row is known by its controls before it is known by its place.
  const known = trees.map((tree) => {
    const index = alike(tree).findIndex((node) => holdsPartOf(node, tree));
    return index < 0 ? undefined : alike(tree).splice(index, 1)[0];
  });
  const nodes = trees.map((tree, index) => known[index] ?? alike(tree).shift() ?? create(tree));
  for (const node of [...spare.values()].flat()) node.remove();
  return nodes;
}

/** @param {Element} parent @param {(Tree | string)[]} trees */
export function patch(parent, trees) {
  const nodes = claimNodes(parent, trees);
  // Moving a node would take its focus away, so the others move around it.
  const focused = nodes.find((node) => node.contains(document.activeElement));
  let next = parent.firstChild;
  nodes.forEach((node, index) => {
    if (node === next || node === focused) next = node.nextSibling;
    else parent.insertBefore(node, next);
    const tree = trees[index];
    if (typeof tree !== "string") patchElement(/** @type {HTMLElement} */ (node), tree);
    else if (node.nodeValue !== tree) node.nodeValue = tree;
  });
}

/** @param {Tree | string} tree @returns {ChildNode} */
function create(tree) {
  return typeof tree === "string" ? document.createTextNode(tree) : document.createElement(tree.tag);
}

/** @param {HTMLElement & Record<string, any>} element @param {Tree} tree */
function patchElement(element, tree) {
  const before = drawn.get(element)?.attributes ?? {};
  const { value, checked, html } = tree.attributes;
  drawn.set(element, tree);
  for (const name of Object.keys({ ...before, ...tree.attributes })) {
    const wanted = tree.attributes[name];
    if (wanted === before[name] || ["key", "value", "checked", "html"].includes(name)) continue;
    if (name.startsWith("on")) element[name] = wanted ?? null;
    else if (wanted === undefined || wanted === false) element.removeAttribute(name);
    else element.setAttribute(name, wanted === true ? "" : wanted);
  }
  if (html === undefined) patch(element, tree.children);
  else if (html !== before.html) element.innerHTML = html;
  // A list takes its value only once it has its options.
  if (value !== undefined && element.value !== String(value)) element.value = value;
  if (checked !== undefined) element.checked = checked;
}

/** To the top of a pane, whether it scrolls by itself or with the page. @param {string} id */
export function goTo(id) {
  const pane = document.getElementById(id);
  pane?.focus({ preventScroll: true });
  pane?.scrollIntoView();
  pane?.scrollTo(0, 0);
}
