// What wasm-bindgen makes of `worker.rs`, as far as the page uses it.

export default function init(from: { module_or_path: WebAssembly.Module }): Promise<{ memory: WebAssembly.Memory }>;

export class Routes {
  static mostBytes(): number;
  addFile(name: string, bytes: Uint8Array): void;
  catalog(): string;
  open(name: string, bytes: Uint8Array): string;
  answer(job: string, body: Uint8Array): string;
  plan(job: string, body: Uint8Array): SharedStudy;
  free(): void;
}

export class SharedStudy {
  sample(): void;
  play(index: number, of: number): string;
  join(portions: string[]): string;
  free(): void;
}
