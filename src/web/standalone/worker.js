// A worker: the engine, taking one order at a time.

import init, { Routes } from "./megaduel.js";

/** @type {WebAssembly.Memory} */
let memory;
/** @type {Routes} */
let routes;
/** The one that this worker has planned. @type {import("./megaduel.js").SharedStudy | null} */
let study = null;

/** @param {unknown} request */
const bodyOf = (request) => new TextEncoder().encode(JSON.stringify(request));

/** @param {import("./messages.js").Call} call */
async function answer({ job, request, file }) {
  if (job === "catalog") return routes.catalog();
  if (!file) return routes.answer(job, bodyOf(request));
  const enough = file.content.slice(0, Routes.mostBytes() + 1);
  return routes.open(file.name, new Uint8Array(await enough.arrayBuffer()));
}

/** @param {import("./messages.js").Task} task @returns {Promise<string>} */
async function perform(task) {
  const planned = /** @type {NonNullable<typeof study>} */ (study);
  if ("part" in task) return planned.play(task.part.index, task.part.of);
  study = null;
  if ("portions" in task) return planned.join(task.portions);
  planned?.free();
  if ("call" in task) return answer(task.call);
  study = routes.plan(task.plan.job, bodyOf(task.plan.request));
  if (task.isLead) study.sample();
  return "";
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
