// Views describe elements, and `patch` makes the document match, keeping focus and carets where they are.

/** @typedef {{ tag: string, attributes: Record<string, any>, children: (Tree | string)[] }} Tree */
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
  return { tag, attributes, children: flattened(children) };
}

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

/** @param {Element} parent @param {(Tree | string)[]} trees */
export function patch(parent, trees) {
  const spare = Map.groupBy([...parent.childNodes], (node) => keyOf(drawn.get(node)));
  const nodes = trees.map((tree) => spare.get(keyOf(tree))?.shift() ?? create(tree));
  // Moving a node would take its focus away, so those in its way go first.
  for (const node of [...spare.values()].flat()) node.remove();
  let next = parent.firstChild;
  nodes.forEach((node, index) => {
    if (node === next) next = node.nextSibling;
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
