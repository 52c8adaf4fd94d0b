/** The one clock for onsets and presses, which is the page's. A worker's has another origin. */

export type Cancel = () => void;

export interface Clock {
  now(): number;
  at(ms: number, callBack: () => void): Cancel;
  /** Calls back during the first frame that begins at or after `notBeforeMs`, with the time at which it began. */
  frame(notBeforeMs: number, callBack: (frameMs: number) => void): Cancel;
}

/** It asks for every frame, even when nothing moves. After an idle stretch, a browser's first frame is out of step. */
export class PageClock implements Clock {
  private readonly waiting = new Set<{ notBeforeMs: number; callBack: (frameMs: number) => void }>();
  private request = requestAnimationFrame((frameMs) => this.tick(frameMs));
  onFrame: (frameMs: number) => void = () => {};

  now(): number {
    return performance.now();
  }

  at(ms: number, callBack: () => void): Cancel {
    const timer = setTimeout(callBack, Math.ceil(ms - this.now()));
    return () => clearTimeout(timer);
  }

  frame(notBeforeMs: number, callBack: (frameMs: number) => void): Cancel {
    const waiter = { notBeforeMs, callBack };
    this.waiting.add(waiter);
    return () => this.waiting.delete(waiter);
  }

  stop(): void {
    cancelAnimationFrame(this.request);
  }

  private tick(frameMs: number): void {
    this.request = requestAnimationFrame((next) => this.tick(next));
    this.onFrame(frameMs);
    for (const waiter of [...this.waiting]) {
      if (frameMs >= waiter.notBeforeMs && this.waiting.delete(waiter)) waiter.callBack(frameMs);
    }
  }
}
