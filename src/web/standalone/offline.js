// The service worker. It keeps one whole build of the page, and a newer one takes over once the page's tabs are closed.
// `scripts/build-page` puts `BUILD` before this, so that a browser sees every new build as a new worker.

/* global BUILD */

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
/** Other sites on this host share the caches. */
const OURS = `megaduel ${worker.registration.scope} `;
const CACHE = OURS + BUILD.checksum;

async function keepBuild() {
  const cache = await caches.open(CACHE);
  await cache.addAll(BUILD.files.map((file) => new Request(file, { cache: "no-cache" })));
}

async function takeOver() {
  const older = (await caches.keys()).filter((name) => name.startsWith(OURS) && name !== CACHE);
  await Promise.all(older.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {Request} request */
async function answer(request) {
  const address = new URL(request.url);
  // Some hosts redirect the index page to its folder, so only the folder is kept.
  const kept = await caches.match(address.origin + address.pathname.replace(/\/index\.html$/, "/"), {
    cacheName: CACHE,
    ignoreVary: true,
  });
  return kept ?? fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(keepBuild()));
worker.addEventListener("activate", (event) => event.waitUntil(takeOver()));
worker.addEventListener("fetch", (event) => {
  if (event.request.method === "GET") event.respondWith(answer(event.request));
});
