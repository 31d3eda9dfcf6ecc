// Keeps the answer up to date with the work: a first estimate at once, and then a better one.

import { Silence, play, resolve, untilAlive } from "./engine.js";
import { faultsOf } from "./faults.js";
import { state, subscribe, update } from "./state.js";
import { formsRequest } from "./work/question.js";
import { questionOf, topicOf } from "./work/topics.js";

/** @typedef {import("./work/question.js").Question} Question */

/** Edits closer together than this are one. */
const PAUSE_MS = 60;

/** @param {Partial<import("./state.js").Answer>} changes */
const answer = (changes) => update({ answer: { ...state.answer, ...changes } });

/** @param {Question} question @param {AbortSignal} signal */
async function ask({ job, request, stages, places, faults, wanting, unplaced }, signal) {
  if (wanting) return answer({ stage: "wanting", wanting, faults: [], result: null });
  if (faults.length) return answer({ stage: "faulty", faults });
  try {
    for (const stage of stages) {
      const result = await play(job, { ...request, ...stage }, signal);
      signal.throwIfAborted();
      answer({ stage: stage === stages.at(-1) ? "final" : "first", result, faults: [] });
    }
  } catch (error) {
    if (error instanceof Silence || signal.aborted) throw error;
    const found = faultsOf(error, places).map((fault) => ({
      ...fault,
      text: (!fault.field && unplaced) || fault.text,
    }));
    answer({ stage: "faulty", faults: found });
  }
}

/** @param {Question} question @param {AbortSignal} signal */
async function refresh(question, signal) {
  while (!signal.aborted) {
    try {
      const resolved = await resolve(formsRequest(state.work), signal);
      signal.throwIfAborted();
      update({ resolved });
      return await ask(question, signal);
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof Silence)) return answer({ stage: "faulty", faults: faultsOf(error) });
      answer({ stage: "silent" });
      await untilAlive(signal);
    }
  }
}

export function followWork() {
  /** @type {import("./work/work.js").Work | null} */
  let seen = null;
  let asked = "";
  let running = new AbortController();
  const follow = () => {
    if (state.work === seen) return;
    seen = state.work;
    const topic = topicOf(seen);
    const question = questionOf(topic, seen, state.catalog);
    const text = JSON.stringify([question, formsRequest(seen)]);
    if (text === asked) return;
    asked = text;
    running.abort();
    running = new AbortController();
    const { signal } = running;
    setTimeout(() => refresh(question, signal), PAUSE_MS);
    answer({ stage: "working", topic, ...(topic !== state.answer.topic && { result: null, faults: [] }) });
  };
  subscribe(follow);
  follow();
}
