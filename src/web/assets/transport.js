// How the served page reaches the engine. The static page has `standalone/transport.js` in this file's place.

/** @typedef {import("./engine.js").Call} Call */
/** @typedef {import("./engine.js").Reply} Reply */

/** The server has a real folder, so the page keeps none. @type {import("./engine.js").Folder | null} */
export const folder = null;

/** @param {Call} call @param {import("./engine.js").Following} following @returns {Promise<Reply | null>} */
export async function send({ job, request, file }, { signal }) {
  const route = file ? `${job}/${encodeURIComponent(file.name)}` : job;
  const body = file?.content ?? JSON.stringify(request);
  try {
    const response = await fetch(`api/${route}`, { method: body === undefined ? "GET" : "POST", body, signal });
    return { isRefusal: !response.ok, answer: await response.json() };
  } catch {
    return null;
  }
}
