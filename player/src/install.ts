/** The page's side of the service worker: the first download, and updates. */

const WORKER = "service-worker.js";

export function browserIsRecentEnough(): boolean {
  const needed = ["WebAssembly", "OffscreenCanvas", "CompressionStream", "DecompressionStream", "AudioContext"];
  return "serviceWorker" in navigator && "locks" in navigator && needed.every((name) => name in window);
}

/** Whether this page came from the service worker, and so can share memory with Python. */
export function isInstalled(): boolean {
  return navigator.serviceWorker.controller !== null && crossOriginIsolated;
}

/** Resolves once a reload would be served by the service worker. */
export async function download(onProgress: (share: number) => void): Promise<void> {
  navigator.serviceWorker.onmessage = (event) => onProgress(event.data.downloaded);
  const registration = await navigator.serviceWorker.register(WORKER);
  const worker = registration.active ?? registration.installing ?? registration.waiting;
  if (!worker) throw new Error("The service worker was not installed.");
  while (worker.state !== "activated") {
    if (worker.state === "redundant") throw new Error("The download failed.");
    await new Promise((resolve) => worker.addEventListener("statechange", resolve, { once: true }));
  }
}

/**
 * Call this only while no child is playing. A newer version that is already downloaded takes over, and the page
 * reloads. Otherwise one is looked for in the background, and left waiting for the next call.
 */
export async function updateIfReady(lookForOne: boolean): Promise<void> {
  const registration = await navigator.serviceWorker.getRegistration();
  if (!registration?.waiting) {
    if (lookForOne) registration?.update().catch(() => {}); // being offline is usual
    return;
  }
  const tookOver = new Promise((resolve) => navigator.serviceWorker.addEventListener("controllerchange", resolve));
  registration.waiting.postMessage("take over");
  await tookOver;
  await reload();
}

export function reload(): Promise<never> {
  location.reload();
  return new Promise(() => {});
}

/** Two tabs could play one session twice, or update each other. False if another has the player open. */
export function claimTheOnlyTab(): Promise<boolean> {
  const name = `fextask ${new URL(".", location.href).pathname}`;
  const patience = AbortSignal.timeout(3000); // a page that is being reloaded lets go in its own time
  return new Promise((resolve) => {
    const keep = () => {
      resolve(true);
      return new Promise(() => {});
    };
    navigator.locks.request(name, { signal: patience }, keep).catch(() => resolve(false));
  });
}
