/**
 * For tests/player/test_same_trials.py. It plays a session through the real worker, Stage and storage, with presses that
 * were recorded on the laptop. Only the clock is virtual, so that a quarter of an hour takes seconds.
 */

import type { Cancel, Clock } from "../src/game/clock";
import type { Frame, Press } from "../src/game/requests";
import type { Rig } from "../src/game/rig";
import { playSession } from "../src/game/session";
import { Stage } from "../src/game/stage";
import { Python } from "../src/python/python";
import { loadArt, svgOf } from "../src/shipped";
import { Storage } from "../src/storage";
import { Words } from "../src/words";

const FRAME_MS = 1000 / 60;
const ANIMATION_STEP_MS = 1000;

class VirtualClock implements Clock {
  private nowMs = 0;
  private readonly alarms = new Set<{ ms: number; ring: () => void }>();
  /** While Python waits for anything but a flip, frames come seldom: each costs it a whole picture. */
  flipping = false;

  now(): number {
    return this.nowMs;
  }

  at(ms: number, ring: () => void): Cancel {
    const alarm = { ms, ring };
    this.alarms.add(alarm);
    return () => this.alarms.delete(alarm);
  }

  frame(_notBeforeMs: number, callBack: (frameMs: number) => void): Cancel {
    const nextMs = (Math.floor(this.nowMs / FRAME_MS + 1e-6) + 1) * FRAME_MS;
    const frameMs = this.flipping ? nextMs : this.nowMs + ANIMATION_STEP_MS;
    return this.at(frameMs, () => callBack(frameMs));
  }

  /** Let time pass until the work is done. */
  async finish(work: Promise<unknown>): Promise<unknown> {
    let isDone = false;
    const noteDone = () => {
      isDone = true;
    };
    work.then(noteDone, noteDone);
    for (;;) {
      for (let turn = 0; turn < 20; turn += 1) await Promise.resolve();
      if (isDone) return work;
      const [next] = [...this.alarms].sort((a, b) => a.ms - b.ms);
      if (!next) throw new Error("The session waits for a press that the laptop's did not need.");
      this.alarms.delete(next);
      this.nowMs = Math.max(this.nowMs, next.ms);
      next.ring();
    }
  }
}

const python = new Python();

function requireArt(frames: Frame[]): void {
  for (const frame of frames) {
    svgOf(frame.backdrop);
    for (const item of frame.items) if (item.kind === "sprite") svgOf(item.art);
  }
}

async function replay(link: string, seed: number, presses: Press[]) {
  await loadArt();
  const storage = await Storage.open();
  const read = await python.call("read_tickets", { text: link });
  const ticket = "tickets" in read ? read.tickets[0] : undefined;
  if (!ticket) throw new Error("The ticket was refused.");
  const due = (await python.call("due", { ticket, played: [], now: new Date().toISOString() })).alone;
  if (!due) throw new Error("Nothing is due.");
  const played = { ...due, heading: { ...due.heading, seed } };

  const clock = new VirtualClock();
  const display = { load: async (all: Frame[]) => requireArt(all), draw: async (one: Frame) => requireArt([one]) };
  const silence = { load: async () => {}, speak: () => true, mix: () => {}, hush: () => {} };
  const stage = new Stage(clock, { ...display, show: () => {} }, silence);
  for (const press of presses) clock.at(press.at_ms, () => stage.press(press));
  const answer = stage.answer.bind(stage);
  stage.answer = (request) => {
    clock.flipping = request.name === "flip";
    return clock.finish(answer(request));
  };
  const details = { kind: "browser", system: "", input: "browser", full_screen: true } as const;
  const rig: Rig = { device: "", width_px: 0, height_px: 0, frame_ms: FRAME_MS, sound: true, details, checks: [] };
  const status = await playSession(
    { python, storage, words: new Words([]) },
    { ticket, played, supervised: false },
    stage,
    rig,
  );
  return { status, entries: await storage.entriesOf(played.heading.session) };
}

Object.assign(window, { replay });
