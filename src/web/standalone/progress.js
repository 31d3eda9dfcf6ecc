// The engine calls this in a worker, after every block of trials.

const PAUSE_MS = 200;

let lastTold = 0;

/** @param {number} played @param {number} planned */
export function reportProgress(played, planned) {
  if (performance.now() - lastTold < PAUSE_MS) return;
  lastTold = performance.now();
  postMessage({ progress: { played, planned } });
}
