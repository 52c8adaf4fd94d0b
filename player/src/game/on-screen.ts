/** Put the game over the page for as long as a session lasts, and free all that it used afterwards. */

import { art, element, show } from "../screens/elements";
import type { Words } from "../words";
import { PageClock } from "./clock";
import { listenForLapses, listenForPresses } from "./inputs";
import { Painter } from "./painter";
import { measureRig, type Rig } from "./rig";
import type { Speaker } from "./speaker";
import { Stage } from "./stage";

/** Call this straight from a tap. Not every browser can, and the game does without. */
export async function fillTheScreen(): Promise<void> {
  if (document.fullscreenElement || navigator.maxTouchPoints === 0) return;
  await document.documentElement.requestFullscreen?.({ navigationUI: "hide" }).catch(() => {});
}

function keepAwake(signal: AbortSignal): void {
  const ask = async () => {
    const lock = await navigator.wakeLock?.request("screen").catch(() => undefined);
    if (signal.aborted) await lock?.release();
    else signal.addEventListener("abort", () => lock?.release());
  };
  ask();
  document.addEventListener("visibilitychange", ask, { signal }); // hiding the page lets the lock go
}

async function untilSideways(request: HTMLElement): Promise<void> {
  while (getComputedStyle(request).display !== "none") {
    await new Promise((resolve) => addEventListener("resize", resolve, { once: true }));
  }
}

export async function onScreen<T>(
  { speaker, words, deviceId }: { speaker: Speaker; words: Words; deviceId: string },
  play: (stage: Stage, rig: Rig) => Promise<T>,
): Promise<T> {
  const canvas = element("canvas.game");
  const turnRequest = element(
    "div.turn",
    element("div.middle", art("turn_sideways"), element("p", words.text("turn_sideways"))),
  );
  show();
  document.body.append(canvas, turnRequest);
  const painter = new Painter(canvas);
  const clock = new PageClock();
  const ended = new AbortController();
  try {
    speaker.hush();
    keepAwake(ended.signal);
    const hasSound = await speaker.works();
    const request = words.recording("turn_sideways");
    if (request && getComputedStyle(turnRequest).display !== "none") {
      await speaker.load([request]);
      speaker.speak(request);
    }
    await untilSideways(turnRequest);
    const rig = await measureRig(deviceId, painter.size, hasSound);
    const stage = new Stage(clock, painter, speaker);
    listenForPresses(canvas, painter, stage, ended.signal);
    listenForLapses(clock, painter, stage, ended.signal);
    return await play(stage, rig);
  } finally {
    ended.abort();
    clock.stop();
    speaker.hush();
    await painter.close();
    canvas.remove();
    turnRequest.remove();
  }
}
