// Long work, which shows how far it has got and can be stopped.

import { h } from "./dom.js";
import { button } from "./form/parts.js";
import { state, update } from "./state.js";

/** @typedef {{ stop: () => void, progress?: import("./engine.js").Progress }} Task */

/**
 * @param {string} id
 * @param {() => void} onstop For when the user stops it.
 */
export function startTask(id, onstop) {
  const running = new AbortController();
  const set = (/** @type {Task | undefined} */ task) => update({ tasks: { ...state.tasks, [id]: task } });
  const end = () => {
    if (running.signal.aborted) return;
    running.abort();
    set(undefined);
  };
  const stop = () => {
    end();
    onstop();
  };
  const onprogress = (/** @type {Task["progress"]} */ progress) => running.signal.aborted || set({ stop, progress });
  set({ stop });
  return { signal: running.signal, onprogress, end };
}

/** @param {string} id @param {string} words */
export function taskView(id, words) {
  const task = state.tasks[id];
  if (!task) return null;
  const { played = 0, planned = 0 } = task.progress ?? {};
  const share = planned > 0 && { max: planned, value: played };
  return [
    h("span", {}, words, played > 0 && ` ${played.toLocaleString("en", { notation: "compact" })} fights`),
    h("progress", { key: share ? "known" : "unknown", "aria-label": "Progress", ...share }),
    button("Stop", task.stop, { id: `${id}:stop`, class: "quiet" }),
  ];
}
