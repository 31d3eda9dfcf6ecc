// A worker: the engine, taking one order at a time.

import init, { Routes } from "./megaduel.js";

/** @type {WebAssembly.Memory} */
let memory;
/** @type {Routes} */
let routes;
/** The one that this worker has just played a part of. @type {import("./megaduel.js").SharedStudy | null} */
let study = null;

/** @param {import("./messages.js").Task} task @returns {Promise<string>} */
async function perform(task) {
  const played = study;
  study = null;
  if ("portions" in task) return /** @type {NonNullable<typeof played>} */ (played).join(task.portions);
  played?.free();

  const { job, request, file } = task.call;
  if (job === "catalog") return routes.catalog();
  if (file) {
    const enough = file.content.slice(0, Routes.mostBytes() + 1);
    return routes.open(file.name, new Uint8Array(await enough.arrayBuffer()));
  }
  const body = new TextEncoder().encode(JSON.stringify(request));
  if (!task.part) return routes.answer(job, body);
  study = routes.plan(job, body);
  return study.play(task.part.index, task.part.of);
}

/** @param {import("./messages.js").Order} order @returns {Promise<import("./messages.js").Report>} */
async function obey({ task, module, files }) {
  const done = (/** @type {string} */ text, /** @type {boolean} */ isRefusal) => ({
    done: { text, isRefusal, memoryBytes: memory.buffer.byteLength },
  });
  try {
    if (module) ({ memory } = await init({ module_or_path: module }));
    if (files) {
      routes?.free();
      routes = new Routes();
      files.forEach((bytes, name) => routes.addFile(name, bytes));
    }
    return done(await perform(task), false);
  } catch (thrown) {
    // The engine throws its refusals as text. After anything else it is not to be trusted.
    return typeof thrown === "string" ? done(thrown, true) : { failure: String(thrown) };
  }
}

addEventListener("message", async ({ data }) => postMessage(await obey(data)));
