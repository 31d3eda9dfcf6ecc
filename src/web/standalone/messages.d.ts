// What the page and a worker say to each other.

/** A whole call; or a study to plan, and then parts of it to play, and what came of all its parts to join. */
export type Task =
  { call: Call } | { plan: Call; isLead: boolean } | { part: { index: number; of: number } } | { portions: string[] };

export interface Call {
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
