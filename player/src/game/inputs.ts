/** Stamp taps and keys, and report whatever kept the child from seeing or answering the game. */

import type { PageClock } from "./clock";
import type { Painter } from "./painter";
import type { Stage } from "./stage";

/** As in play/records.py: a page that stands still for longer than this was frozen. */
const LONGEST_STALL_MS = 1000;
const LONGEST_LOADING_MS = 8000;
/** A browser's own bar coming or going changes the size by less than this share, and is not worth a pause. */
const SMALL_RESIZE = 0.1;
const KEY_NAMES: Record<string, string> = {
  " ": "space",
  ArrowLeft: "left",
  ArrowRight: "right",
  ArrowUp: "up",
  ArrowDown: "down",
};
const MODIFIERS = ["Control", "Shift", "Alt", "Meta", "CapsLock"];

/** The system's own time for the event. Safari's has been seen to fall behind after a while in the background. */
function stamp(event: Event): number {
  const delayMs = performance.now() - event.timeStamp;
  return delayMs >= 0 && delayMs < LONGEST_STALL_MS ? event.timeStamp : performance.now();
}

export function listenForPresses(canvas: HTMLElement, painter: Painter, stage: Stage, signal: AbortSignal): void {
  const onPointer = (event: PointerEvent) => {
    const touch = event.pointerType === "mouse" ? null : true;
    stage.press({ at_ms: stamp(event), ...painter.toUnits(event.clientX, event.clientY), touch });
  };
  const onKey = (event: KeyboardEvent) => {
    if (MODIFIERS.includes(event.key)) return;
    event.preventDefault();
    const name = KEY_NAMES[event.key] ?? event.key.toLowerCase();
    if (!event.repeat) stage.press({ at_ms: stamp(event), key: event.ctrlKey ? `ctrl+${name}` : name });
  };
  canvas.addEventListener("pointerdown", onPointer, { signal });
  addEventListener("keydown", onKey, { signal });
  // A long press, a double tap or a pinch would otherwise open a menu or zoom the page.
  for (const type of ["contextmenu", "touchstart", "gesturestart"]) {
    canvas.addEventListener(type, (event) => event.preventDefault(), { signal, passive: false });
  }
}

export function listenForLapses(clock: PageClock, painter: Painter, stage: Stage, signal: AbortSignal): void {
  const report = (lapse: string, sinceMs = clock.now()) => stage.press({ at_ms: sinceMs, key: lapse });
  let lastFrameMs: number | undefined;
  let wasLoading = false;
  let [width, height] = [innerWidth, innerHeight];

  clock.onFrame = (frameMs) => {
    const allowedMs = stage.loading || wasLoading ? LONGEST_LOADING_MS : LONGEST_STALL_MS;
    if (lastFrameMs !== undefined && frameMs - lastFrameMs > allowedMs) report("window_frozen", lastFrameMs);
    lastFrameMs = frameMs;
    wasLoading = stage.loading;
  };
  const onVisibility = () => {
    lastFrameMs = undefined; // a hidden page gets no frames
    if (document.hidden) report("player_left");
  };
  const onResize = () => {
    const change = Math.max(Math.abs(innerWidth / width - 1), Math.abs(innerHeight / height - 1));
    if (change > SMALL_RESIZE) {
      [width, height] = [innerWidth, innerHeight];
      report("screen_turned");
    }
    painter.refit().catch(() => {}); // the next drawing meets the same fault, and ends the session with it
  };
  document.addEventListener("visibilitychange", onVisibility, { signal });
  addEventListener("blur", () => report("player_left"), { signal });
  addEventListener("resize", onResize, { signal });
  screen.orientation?.addEventListener("change", () => report("screen_turned"), { signal });
}
