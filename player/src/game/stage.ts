/** The page's half of the Stage. It only draws, flips, plays clips and hands over presses; Python decides all else. */

import type { Cancel, Clock } from "./clock";
import type { Frame, Press, StageRequest } from "./requests";

export interface Display {
  /** Do all the slow work that these frames need. The urgent ones are drawn whole, ready for `draw` to take. */
  load(frames: Frame[], urgent: Frame[]): Promise<void>;
  /** Out of sight. */
  draw(frame: Frame): Promise<void>;
  /** Show what was drawn. Call it during a frame. */
  show(): void;
}

export interface Sound {
  load(clips: string[]): Promise<void>;
  /** In place of any other speech. False if there is no sound. */
  speak(clip: string): boolean;
  mix(sounds: { after_ms: number; clip: string }[]): void;
  hush(): void;
}

export class Stage {
  private presses: Press[] = [];
  private wake: () => void = () => {};
  private cancelAnimation: Cancel = () => {};
  /** A frame that began before this would end the scene on screen too early. */
  private flipNotBeforeMs = 0;
  /** Whether pictures or clips are being loaded, which may hold the page up without harm. */
  loading = false;

  constructor(
    private readonly clock: Clock,
    private readonly display: Display,
    private readonly sound: Sound,
  ) {}

  press(press: Press): void {
    this.presses.push(press);
    this.wake();
  }

  async answer(request: StageRequest): Promise<unknown> {
    switch (request.name) {
      case "now":
        return this.clock.now();
      case "prepare":
        this.loading = true;
        await Promise.all([this.display.load(request.frames, request.urgent), this.sound.load(request.clips)]);
        this.loading = false;
        return null;
      case "draw":
        this.cancelAnimation();
        return this.display.draw(request.frame);
      case "flip":
        return this.flip();
      case "animate":
        this.cancelAnimation();
        await this.display.draw(request.frame);
        this.cancelAnimation = this.clock.frame(0, () => this.display.show());
        return null;
      case "wait":
        return this.wait(request.until_ms ?? Number.POSITIVE_INFINITY, request.moving);
      case "speak":
        await this.sound.load([request.clip]);
        return this.sound.speak(request.clip);
      case "mix":
        return this.sound.mix(request.sounds);
      case "hush":
        return this.sound.hush();
    }
  }

  private flip(): Promise<number> {
    return new Promise((resolve) => {
      this.clock.frame(this.flipNotBeforeMs, (frameMs) => {
        this.display.show();
        resolve(frameMs);
      });
    });
  }

  /** Until that time or a press or, while a picture moves, the next frame. */
  private async wait(untilMs: number, moving: boolean): Promise<{ presses: Press[]; now_ms: number }> {
    if (!this.presses.length && this.clock.now() < untilMs) {
      const cancels: Cancel[] = [];
      await new Promise<void>((resolve) => {
        this.wake = resolve;
        if (Number.isFinite(untilMs)) cancels.push(this.clock.at(untilMs, resolve));
        if (moving) cancels.push(this.clock.frame(0, () => resolve()));
      });
      for (const cancel of cancels) cancel();
    }
    const presses = this.presses;
    this.presses = [];
    const nowMs = this.clock.now();
    this.flipNotBeforeMs = Math.max(this.flipNotBeforeMs, presses.at(-1)?.at_ms ?? Math.min(untilMs, nowMs));
    return { presses, now_ms: nowMs };
  }
}
