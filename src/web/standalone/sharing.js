// One study on several workers. Each takes the next part when it is free, so a slow one holds nobody up.

/** @typedef {import("./engine.js").Call} Call */
/** @typedef {import("./engine.js").Progress} Progress */
/** @typedef {import("./messages.js").Done} Done */
/** @typedef {Awaited<ReturnType<typeof import("./lending.js").borrow>>} Workers */

/** A search cannot know its later trials beforehand, so one worker plays it all. */
const SHARED_JOBS = ["run", "compare", "sweep", "ablate"];
/** With fewer trials each, workers would spend their time on the same set-up. */
const FEWEST_TRIALS_A_WORKER = 2500;
/** Every part builds its tables anew, so a worker gets several only if they are this long. */
const FEWEST_TRIALS_A_PART = 25_000;
const MOST_PARTS_A_WORKER = 16;

/** @param {Call} call */
export function mostWorkers({ job, request }) {
  if (!SHARED_JOBS.includes(job)) return 1;
  const { trials = 1, population = 0 } = request;
  return Math.min(trials, Math.floor((trials * (1 + population)) / FEWEST_TRIALS_A_WORKER)) || 1;
}

/** @param {Call} call @param {Workers} workers @param {(progress: Progress) => void} onprogress @returns {Promise<Done>} */
export async function share(call, workers, onprogress) {
  const [lead] = workers;
  const long = Math.floor(call.request.trials / FEWEST_TRIALS_A_PART);
  const of = Math.max(workers.length, Math.min(long, workers.length * MOST_PARTS_A_WORKER));
  /** By part. @type {string[]} */
  const portions = [];
  /** By part, from 0 to 1. */
  const played = Array(of).fill(0);
  let [begun, fightsAPart] = [0, 0];
  const fightsPlayed = () => Math.round(fightsAPart * played.reduce((all, own) => all + own));

  /** @param {Workers[number]} worker @returns {Promise<Done>} Its last, which may be a refusal. */
  async function playParts(worker) {
    let done = await worker.perform({ plan: call, isLead: worker === lead }, () => {});
    while (!done.isRefusal && begun < of) {
      const at = begun++;
      done = await worker.perform({ part: { index: at + 1, of } }, (own) => {
        fightsAPart = Math.max(fightsAPart, own.planned);
        played[at] = own.played / own.planned;
        onprogress({ played: fightsPlayed(), planned: fightsAPart * of });
      });
      [portions[at], played[at]] = [done.text, 1];
    }
    // A refusal is the answer, so the others need begin no more parts.
    if (done.isRefusal) begun = of;
    if (worker !== lead) worker.release();
    return done;
  }

  const refusal = (await Promise.all(workers.map(playParts))).find(({ isRefusal }) => isRefusal);
  const before = fightsPlayed();
  const after = (/** @type {Progress} */ own) =>
    onprogress({ played: before + own.played, planned: before + own.planned });
  return refusal ?? lead.perform({ portions }, after);
}
