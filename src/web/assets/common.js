// What every view shares: the state and its link, requests, and building elements.

/** @typedef {{ edition: string, layers: string[], settings: Record<string, string> }} Stack */
/** @typedef {{ view: string, scenario: any, stacks: Stack[], played: number, study: string, pick: string }} State */
/** @typedef {{ place: string | null, message: string, remedy: string }} Problem */

/** The page's whole state; `played` is the index of the stack that the encounter uses. */
export const state = /** @type {State} */ ({});
/** Filled in from /api/catalog. */
export const catalog = /** @type {any} */ ({});
/** Set by the workbench: `edited` asks for new results, and `reshaped` redraws the controls too. */
export const on = { edited: () => {}, reshaped: () => {}, solve: (/** @type {number} */ _fighter) => {} };

/** A request that the server turned down. */
export class Refusal extends Error {
  /** @param {{ error: string, problems: Problem[] }} answer */
  constructor(answer) {
    super(answer.error);
    this.problems = answer.problems;
  }
}

/** @param {string} route @param {object | Blob} body @param {AbortSignal} [signal] @returns {Promise<any>} */
export async function post(route, body, signal) {
  const response = await fetch(`/api/${route}`, { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body), signal });
  const answer = await response.json();
  if (!response.ok) throw new Refusal(answer);
  return answer;
}

/**
 * Children are added as text or nodes, never as markup.
 * @param {string} tag @param {Record<string, any>} attributes @param {...any} children @returns {any}
 */
export function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") made.addEventListener(name, value);
    else if (value !== undefined && value !== false) made.setAttribute(name, value === true ? "" : value);
  }
  made.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return made;
}

/** @param {string} label @param {() => void} click @param {Record<string, any>} [attributes] */
export const button = (label, click, attributes = {}) => element("button", { type: "button", click, ...attributes }, label);

/** A stack as the command line writes it. @param {Stack} stack */
export const stackText = (stack) => [stack.edition, ...stack.layers, ...Object.entries(stack.settings).map(([key, value]) => `${key}=${value}`)].join("+");

/** @param {string} text @returns {Stack} */
export function parseStack(text) {
  const parts = text.split("+").map((part) => part.trim()).filter(Boolean);
  const isEdition = (/** @type {string} */ part) => ["ultimate", "classic"].includes(part);
  return {
    edition: parts.find(isEdition) ?? "ultimate",
    layers: parts.filter((part) => !isEdition(part) && !part.includes("=")),
    settings: Object.fromEntries(parts.filter((part) => part.includes("=")).map((part) => part.split("="))),
  };
}

/** Keeps the state in the address, so that a link or a reload restores it. */
export function saveState() {
  const bytes = new TextEncoder().encode(JSON.stringify(state));
  const text = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  history.replaceState(null, "", `#${text.replaceAll("+", "-").replaceAll("/", "_")}`);
}

/** @returns {State} Throws if the address holds no state. */
export function linkedState() {
  const text = atob(location.hash.slice(1).replaceAll("-", "+").replaceAll("_", "/"));
  return JSON.parse(new TextDecoder().decode(Uint8Array.from(text, (char) => char.charCodeAt(0))));
}
