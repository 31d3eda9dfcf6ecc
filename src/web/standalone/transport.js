// How the static page reaches the engine: it is in the page's own workers.

import { hire } from "./crew.js";
import { reloadFiles } from "./folder.js";
import { mostWorkers, share } from "./sharing.js";

export { folder } from "./folder.js";

// Browsers allow this only over HTTPS and on localhost. Elsewhere the page works, but not offline.
navigator.serviceWorker?.register("offline.js").catch(() => {});

/**
 * @param {import("./engine.js").Call} call
 * @param {import("./engine.js").Following} following
 * @returns {Promise<import("./engine.js").Reply>}
 */
export async function send(call, { signal, onprogress = () => {} }) {
  if (call.job === "catalog") await reloadFiles();
  const hands = await hire(mostWorkers(call), signal);
  const releaseAll = () => hands.forEach((hand) => hand.release());
  signal?.addEventListener("abort", releaseAll);
  try {
    const done = await (hands.length > 1 ? share(call, hands, onprogress) : hands[0].perform({ call }, onprogress));
    return { isRefusal: done.isRefusal, answer: JSON.parse(done.text) };
  } finally {
    signal?.removeEventListener("abort", releaseAll);
    releaseAll();
  }
}
