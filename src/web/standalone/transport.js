// How the static page reaches the engine: it is in the page's own workers.

import { reloadFiles } from "./folder.js";
import { borrow } from "./lending.js";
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
  const workers = await borrow(mostWorkers(call), signal);
  const releaseAll = () => workers.forEach((worker) => worker.release());
  signal?.addEventListener("abort", releaseAll);
  try {
    const isShared = workers.length > 1;
    const done = await (isShared ? share(call, workers, onprogress) : workers[0].perform({ call }, onprogress));
    return { isRefusal: done.isRefusal, answer: JSON.parse(done.text) };
  } finally {
    signal?.removeEventListener("abort", releaseAll);
    releaseAll();
  }
}
