// The page's workers. A busy one cannot hear that its work is stale, so it is ended and another is started.

import { storedFiles } from "./folder.js";

/** @typedef {import("./messages.js").Task} Task */
/** @typedef {import("./messages.js").Done} Done */
/** @typedef {(progress: import("./engine.js").Progress) => void} OnProgress */

const MOST_FOR_ONE_JOB = 8;
/** Stale work that ends this soon costs less than a new worker. */
const GRACE_MS = 250;
/** A worker never gives memory back, so one that has taken this much is ended. */
const MOST_KEPT_BYTES = 256 * 2 ** 20;

const UNSUPPORTED = "This browser cannot run the simulator. It needs WebAssembly with SIMD, so try a newer one.";
const NOT_LOADED = "The simulator could not be loaded. Check the connection.";
const FAILED =
  "The simulator failed, perhaps for want of memory. Your work is safe. Try fewer fighters, fights or values.";

const cores = () => Math.min(navigator.hardwareConcurrency || 1, MOST_FOR_ONE_JOB);

/** @type {Promise<WebAssembly.Module> | null} */
let compiled = null;

async function compile() {
  const download = async () => {
    const response = await fetch("megaduel_bg.wasm");
    return response.ok ? response.arrayBuffer() : null;
  };
  const bytes = await download().catch(() => null);
  if (!bytes) throw new Error(NOT_LOADED);
  try {
    return await WebAssembly.compile(bytes);
  } catch (cause) {
    throw new Error(UNSUPPORTED, { cause });
  }
}

/** @type {Set<Engine>} */
const engines = new Set();
/** Those who wait for a free one. @type {(() => void)[]} */
const waiting = [];
const wakeAll = () => waiting.splice(0).forEach((wake) => wake());

/** One worker. */
class Engine {
  isLent = false;
  /** @type {{ resolve: (done: Done) => void, reject: (error: Error) => void, onprogress: OnProgress } | null} */
  #task = null;
  #worker = new Worker("worker.js", { type: "module" });
  /** Until the worker has it. @type {WebAssembly.Module | undefined} */
  #module;
  /** Those that the worker has. @type {Map<string, Uint8Array> | null} */
  #files = null;
  #memoryBytes = 0;
  #lastCall = 0;

  /** @param {WebAssembly.Module} module */
  constructor(module) {
    this.#module = module;
    this.#worker.onmessage = ({ data }) => this.#hear(data);
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.#end(event.message ? `${FAILED} (${event.message})` : NOT_LOADED);
    };
    engines.add(this);
  }

  get isFree() {
    return !this.isLent && !this.#task;
  }

  /** @param {Task} task @param {OnProgress} onprogress @returns {Promise<Done>} */
  perform(task, onprogress) {
    if (!engines.has(this)) return Promise.reject(new Error(FAILED));
    const files = storedFiles() === this.#files ? undefined : storedFiles();
    this.#worker.postMessage({ task, module: this.#module, files });
    [this.#module, this.#files] = [undefined, storedFiles()];
    return new Promise((resolve, reject) => (this.#task = { resolve, reject, onprogress }));
  }

  release() {
    this.isLent = false;
    if (this.#task) this.#lastCall = setTimeout(() => this.#end("Stopped."), GRACE_MS);
    else if (this.#memoryBytes > MOST_KEPT_BYTES) this.#end("");
    else wakeAll();
  }

  /** @param {import("./messages.js").Report} report */
  #hear(report) {
    if ("progress" in report) return this.#task?.onprogress(report.progress);
    if ("failure" in report) return this.#end(`${FAILED} (${report.failure})`);
    clearTimeout(this.#lastCall);
    this.#task?.resolve(report.done);
    [this.#task, this.#memoryBytes] = [null, report.done.memoryBytes];
    if (!this.isLent) this.release();
  }

  /** @param {string} why For its task, if it has one. */
  #end(why) {
    this.#worker.terminate();
    this.#task?.reject(new Error(why));
    this.#task = null;
    engines.delete(this);
    wakeAll();
  }
}

/** One job's hold on a worker, which cannot touch that worker's later jobs. @param {Engine} engine */
function loanOf(engine) {
  let isHeld = (engine.isLent = true);
  return {
    /** @type {Engine["perform"]} */
    perform: (task, onprogress) => (isHeld ? engine.perform(task, onprogress) : Promise.reject(new Error("Stopped."))),
    release() {
      if (isHeld) engine.release();
      isHeld = false;
    },
  };
}

/** From one worker up to `most`, as many as are free. @param {number} most @param {AbortSignal} [signal] */
export async function borrow(most, signal) {
  compiled ??= compile();
  const module = await compiled.catch((error) => {
    compiled = null;
    throw error;
  });
  for (;;) {
    signal?.throwIfAborted();
    const wanted = Math.min(most, cores());
    const found = [...engines].filter((engine) => engine.isFree).slice(0, wanted);
    // Enough for the answer and a download to have every core, while an upload need wait for neither.
    while (found.length < wanted && engines.size <= 2 * cores()) found.push(new Engine(module));
    if (found.length) return found.map(loanOf);
    await new Promise((wake) => waiting.push(() => wake(null)));
  }
}
