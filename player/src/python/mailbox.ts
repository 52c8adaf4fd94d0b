/** How the page answers Python, which blocks until it does. The first two numbers are a flag and a length. */

const HEADER_BYTES = 8;
const LARGEST_ANSWER_BYTES = 256 * 1024;

export type Answer = { value: string } | { error: string };

export class Mailbox {
  private readonly header: Int32Array;
  private readonly body: Uint8Array;

  constructor(readonly memory = new SharedArrayBuffer(HEADER_BYTES + LARGEST_ANSWER_BYTES)) {
    this.header = new Int32Array(memory, 0, 2);
    this.body = new Uint8Array(memory, HEADER_BYTES);
  }

  put(answer: Answer): void {
    const bytes = new TextEncoder().encode(JSON.stringify(answer));
    this.body.set(bytes);
    this.header[1] = bytes.length;
    Atomics.store(this.header, 0, 1);
    Atomics.notify(this.header, 0);
  }

  /** Only in a worker. */
  take(): Answer {
    while (Atomics.load(this.header, 0) === 0) Atomics.wait(this.header, 0, 0);
    const answer = JSON.parse(new TextDecoder().decode(this.body.slice(0, this.header[1])));
    Atomics.store(this.header, 0, 0);
    return answer;
  }
}
