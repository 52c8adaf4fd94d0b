/** What passes between the page and the worker. Calls, requests and results are JSON text. */

export type ToWorker = { start: SharedArrayBuffer } | { call: string };
export type FromWorker = { request: string } | { result: string } | { error: string };
