// What the page and a worker say to each other.

/** A whole call, one part of its trials, or the parts to join to the one that this worker has just played. */
export type Task = { call: Call; part?: { index: number; of: number } } | { portions: string[] };

interface Call {
  job: string;
  request?: unknown;
  file?: { name: string; content: Blob };
}

export interface Order {
  task: Task;
  /** With a worker's first order. */
  module?: WebAssembly.Module;
  /** The user's files, whenever they have changed. */
  files?: Map<string, Uint8Array>;
}

export interface Done {
  isRefusal: boolean;
  text: string;
  memoryBytes: number;
}

export type Report = { progress: { played: number; planned: number } } | { done: Done } | { failure: string };
