// How the static page reaches the engine: it is in the page's own workers.

import { hire } from "./crew.js";
import { reloadFiles } from "./folder.js";

export { folder } from "./folder.js";

/** @typedef {import("./engine.js").Call} Call */
/** @typedef {import("./engine.js").Reply} Reply */
/** @typedef {import("./engine.js").Progress} Progress */

/** A search cannot know its later trials beforehand, so one worker plays it all. */
const SHARED_JOBS = ["run", "compare", "sweep", "ablate"];
/** With fewer trials each, workers would spend their time on the same set-up. */
const FEWEST_TRIALS_EACH = 2500;

// Browsers allow this only over HTTPS and on localhost. Elsewhere the page works, but not offline.
navigator.serviceWorker?.register("offline.js").catch(() => {});

/** @param {Call} call */
function mostParts({ job, request }) {
  if (!SHARED_JOBS.includes(job)) return 1;
  const { trials = 1, population = 0 } = request;
  return Math.min(trials, Math.floor((trials * (1 + population)) / FEWEST_TRIALS_EACH)) || 1;
}

/** @param {Call} call @param {import("./engine.js").Following} following @returns {Promise<Reply>} */
export async function send(call, { signal, onprogress }) {
  if (call.job === "catalog") await reloadFiles();
  const hands = await hire(mostParts(call), signal);
  const [lead, ...others] = hands;
  const progress = hands.map(() => ({ played: 0, planned: 0 }));
  const sum = (/** @type {keyof Progress} */ key) => progress.reduce((all, own) => all + own[key], 0);
  const noting = (/** @type {number} */ index) => (/** @type {Progress} */ own) => {
    progress[index] = own;
    onprogress?.({ played: sum("played"), planned: sum("planned") });
  };
  const releaseAll = () => hands.forEach((hand) => hand.release());
  signal?.addEventListener("abort", releaseAll);
  try {
    if (!others.length) return parsed(await lead.perform({ call }, noting(0)));
    const part = (/** @type {number} */ index) => ({ index: index + 1, of: hands.length });
    const played = await Promise.all(
      hands.map((hand, index) => hand.perform({ call, part: part(index) }, noting(index))),
    );
    others.forEach((hand) => hand.release());
    const refusal = played.find(({ isRefusal }) => isRefusal);
    return parsed(refusal ?? (await lead.perform({ portions: played.map(({ text }) => text) }, noting(0))));
  } finally {
    signal?.removeEventListener("abort", releaseAll);
    releaseAll();
  }
}

/** @param {import("./messages.js").Done} done @returns {Reply} */
const parsed = ({ isRefusal, text }) => ({ isRefusal, answer: JSON.parse(text) });
