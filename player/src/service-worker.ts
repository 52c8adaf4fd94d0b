/**
 * Keeps the whole player for use offline, and adds the headers that SharedArrayBuffer needs and plain hosts do not send.
 * A new version is downloaded whole, and then waits until the page says that no child is playing.
 */

declare const self: ServiceWorkerGlobalScope;
/** The build fills these in. `source` is where the file lies on the host: gzipped, unless it is `path` itself. */
declare const FILES: { path: string; source: string; type: string; sha256: string; bytes: number }[];
declare const BUILD: string;

const PREFIX = `fextask ${self.registration.scope} `;
const CACHE = PREFIX + BUILD;
const HEADERS = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
  "Cross-Origin-Resource-Policy": "same-origin",
  "Content-Security-Policy": "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src 'self' blob:",
};

async function download(file: (typeof FILES)[number], cache: Cache): Promise<void> {
  const response = await fetch(file.source, { cache: "no-cache" });
  if (!response.ok || !response.body) throw new Error(`${file.source}: ${response.status}`);
  const body = file.source === file.path ? response.body : response.body.pipeThrough(new DecompressionStream("gzip"));
  const content = await new Response(body).arrayBuffer();
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", content));
  // A school's log-in page, or a host that is half-way through publishing, must not become part of the player.
  if (Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("") !== file.sha256) {
    throw new Error(`${file.source} is not the file of this version`);
  }
  await cache.put(file.path, new Response(content, { headers: { ...HEADERS, "Content-Type": file.type } }));
}

async function install(): Promise<void> {
  const cache = await caches.open(CACHE);
  const pages = await self.clients.matchAll({ includeUncontrolled: true });
  const total = FILES.reduce((sum, file) => sum + file.bytes, 0);
  let done = 0;
  await Promise.all(
    FILES.map(async (file) => {
      if (!(await cache.match(file.path))) await download(file, cache);
      done += file.bytes;
      for (const page of pages) page.postMessage({ downloaded: done / total });
    }),
  );
  // A version that was waiting may have taken over meanwhile, and cleared this one away.
  if (!(await caches.has(CACHE))) throw new Error("The download was cleared before it was whole.");
}

async function forgetOtherVersions(): Promise<void> {
  for (const name of await caches.keys()) {
    if (name.startsWith(PREFIX) && name !== CACHE) await caches.delete(name);
  }
}

async function kept(request: Request): Promise<Response> {
  const address = new URL(request.url);
  const path = address.pathname.slice(new URL(self.registration.scope).pathname.length) || "index.html";
  const file = FILES.find((each) => each.path === path);
  if (!file) return fetch(request); // another page in the same folder
  const cache = await caches.open(CACHE);
  if (!(await cache.match(path))) await download(file, cache); // the browser has cleared it
  return (await cache.match(path)) ?? Response.error();
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(forgetOtherVersions()));
self.addEventListener("message", (event) => {
  if (event.data === "take over") event.waitUntil(self.skipWaiting());
});
self.addEventListener("fetch", (event) => {
  if (event.request.url.startsWith(self.registration.scope)) event.respondWith(kept(event.request));
});

export {};
