// The programs under test, and a browser. MEGADUEL names the binary and PAGE the static page's folder. BROWSER is
// chromium or firefox, and BROWSER_PATH says where that is if it is not on the PATH.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdtempSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import puppeteer from "puppeteer-core";

export const PATIENCE_MS = 120_000;
export const binary = resolve(process.env.MEGADUEL ?? "target/release/megaduel");
const builtPage = resolve(process.env.PAGE ?? "target/page");
export const isFirefox = process.env.BROWSER === "firefox";

export function launch() {
  const names = isFirefox ? ["firefox-esr", "firefox"] : ["chromium", "chromium-browser", "google-chrome"];
  const onPath = process.env.PATH.split(delimiter).flatMap((path) => names.map((name) => join(path, name)));
  return puppeteer.launch({
    browser: isFirefox ? "firefox" : "chrome",
    executablePath: process.env.BROWSER_PATH ?? onPath.find(existsSync),
    args: isFirefox ? [] : ["--disable-quic", ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])],
    timeout: PATIENCE_MS,
  });
}

/** A server that prints its address, and can be stopped and started again on the same port. */
async function server(command, argumentsFor, cwd) {
  let running;
  const own = {
    address: "",
    async start() {
      const port = own.address ? new URL(own.address).port : "0";
      running = spawn(command, argumentsFor(port), { cwd, stdio: ["ignore", "pipe", "ignore"] });
      const [announced] = String(await once(running.stdout, "data")).match(/http:\/\/[\d.:]+\//);
      own.address ||= announced;
    },
    async stop() {
      if (running.kill()) await once(running, "exit");
    },
  };
  await own.start();
  return own;
}

export const serveWorkbench = (folder) => server(binary, (port) => ["serve", "--port", port], folder);

/** A copy of the static page, in a subfolder of the plainest of hosts. */
export async function hostPage() {
  const root = mkdtempSync(join(tmpdir(), "megaduel-host-"));
  process.on("exit", () => rmSync(root, { recursive: true }));
  const path = "games/our table/";
  cpSync(builtPage, join(root, path), { recursive: true });
  const host = await server("python3", (port) => ["-u", "-m", "http.server", "--bind", "127.0.0.1", port], root);
  return Object.assign(host, { address: new URL(path, host.address).href, folder: join(root, path) });
}

/** All that a first visit fetches, from a host that compresses. */
export function downloadBytes() {
  const files = readdirSync(builtPage, { recursive: true }).filter((name) => /\.(html|css|js|wasm|txt)$/.test(name));
  return files.reduce((sum, name) => sum + gzipSync(readFileSync(join(builtPage, name))).length, 0);
}
