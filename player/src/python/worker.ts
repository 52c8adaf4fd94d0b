/** Runs fextask's own Python. While a call lasts, Python may ask the page for things, and blocks until it answers. */

import type { loadPyodide } from "pyodide";
import { Mailbox } from "./mailbox";
import type { FromWorker, ToWorker } from "./messages";

declare const self: DedicatedWorkerGlobalScope;

let answer: (call: string) => string;

function post(message: FromWorker): void {
  self.postMessage(message);
}

async function start(mailbox: Mailbox): Promise<void> {
  const folder = new URL("pyodide/", self.location.href).href;
  const archive = fetch("python.zip").then((response) => response.arrayBuffer());
  const module: { loadPyodide: typeof loadPyodide } = await import(`${folder}pyodide.mjs`);
  const pyodide = await module.loadPyodide({ indexURL: folder });
  pyodide.unpackArchive(await archive, "zip");
  const inPython = pyodide.pyimport("fextask.stages.browser.player").answer;

  function askThePage(request: string): string {
    post({ request });
    const given = mailbox.take();
    if ("error" in given) throw new Error(given.error);
    return given.value;
  }
  answer = (call) => inPython(call, askThePage);
}

self.onmessage = async ({ data }: MessageEvent<ToWorker>) => {
  try {
    if ("start" in data) await start(new Mailbox(data.start));
    post({ result: "call" in data ? answer(data.call) : "null" });
  } catch (error) {
    post({ error: String(error) });
  }
};
