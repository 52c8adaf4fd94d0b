/** The page's side of the worker. */

import type { Request } from "../game/requests";
import type { Calls } from "./calls";
import { Mailbox } from "./mailbox";
import type { FromWorker, ToWorker } from "./messages";

export type Answerer = (request: Request) => unknown;

function noRequests(request: Request): never {
  throw new Error(`Python asked for "${request.name}" outside a session.`);
}

export class Python {
  private readonly worker = new Worker("worker.js", { type: "module" });
  private readonly mailbox = new Mailbox();
  readonly ready = this.send({ start: this.mailbox.memory }, noRequests);
  private idle: Promise<unknown> = this.ready;

  /** Calls take their turns. If `answer` throws, the call is rejected with that same error. */
  call<Name extends keyof Calls>(
    name: Name,
    given: Calls[Name]["given"],
    answer: Answerer = noRequests,
  ): Promise<Calls[Name]["result"]> {
    const result = this.idle.then(() => this.send({ call: JSON.stringify({ name, ...given }) }, answer));
    this.idle = result.catch(() => {});
    return result.then((text) => JSON.parse(text));
  }

  private send(message: ToWorker, answer: Answerer): Promise<string> {
    let failure: unknown;
    return new Promise((resolve, reject) => {
      this.worker.onerror = (event) => reject(new Error(event.message || "Python could not be started."));
      this.worker.onmessage = async ({ data }: MessageEvent<FromWorker>) => {
        if ("result" in data) return resolve(data.result);
        if ("error" in data) return reject(failure ?? new Error(data.error));
        try {
          this.mailbox.put({ value: JSON.stringify((await answer(JSON.parse(data.request))) ?? null) });
        } catch (error) {
          failure = error;
          this.mailbox.put({ error: String(error) });
        }
      };
      this.worker.postMessage(message);
    });
  }
}
