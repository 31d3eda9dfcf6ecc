// What `scripts/build-page` tells the service worker.

declare const BUILD: { checksum: string; files: string[] };
