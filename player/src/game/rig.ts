/** The device on which a session is shown: play/records.py's Rig. */

import { HEIGHT, WIDTH } from "./requests";

export type DeviceKind = "ipad" | "iphone" | "android-tablet" | "android-phone" | "browser";

export interface Rig {
  device: string;
  width_px: number;
  height_px: number;
  frame_ms: number;
  sound: boolean;
  details: { kind: DeviceKind; system: string; input: "browser"; full_screen: boolean };
  checks: { name: string; status: "ok" | "warn"; finding: string }[];
}

const FRAMES_MEASURED = 30;
export const SLOWEST_FRAME_MS = 20;
/** The smallest target, in units, and the least size in CSS pixels at which a child can be expected to hit it. */
const SMALLEST_TARGET = 70;
const SMALLEST_TARGET_PX = 44;

/** Touch screens add delays that differ by kind, so the laptop never pools times across kinds. */
export function deviceKind(): DeviceKind {
  const agent = navigator.userAgent;
  const hasTouch = navigator.maxTouchPoints > 1;
  if (/iPhone|iPod/.test(agent)) return "iphone";
  if (agent.includes("iPad") || (agent.includes("Macintosh") && hasTouch)) return "ipad"; // an iPad calls itself a Mac
  if (agent.includes("Android")) return agent.includes("Mobile") ? "android-phone" : "android-tablet";
  // Large Android tablets ask for desktop pages, and so call themselves Linux.
  return agent.includes("Linux") && hasTouch && !agent.includes("CrOS") ? "android-tablet" : "browser";
}

function isOnApplesHomeScreen(): boolean {
  return (navigator as { standalone?: boolean }).standalone === true;
}

/** A page that has only asked to fill the screen counts too. */
function isLikeAnApp(): boolean {
  return matchMedia("(display-mode: standalone), (display-mode: fullscreen)").matches || isOnApplesHomeScreen();
}

/** Safari keeps a page's data apart from the Home Screen's, and deletes it after a week without a visit. */
export function mustInstallFirst(): boolean {
  return ["ipad", "iphone"].includes(deviceKind()) && !isOnApplesHomeScreen();
}

/** The mean of the middle half of the intervals, since Safari's clock steps by a whole millisecond. */
export async function measureFrameMs(): Promise<number> {
  const nextFrame = () => new Promise<number>(requestAnimationFrame);
  const intervals = [];
  for (let last = await nextFrame(); intervals.length < FRAMES_MEASURED; ) {
    const now = await nextFrame();
    intervals.push(now - last);
    last = now;
  }
  const middle = intervals.sort((a, b) => a - b).slice(FRAMES_MEASURED / 4, (3 * FRAMES_MEASURED) / 4);
  return middle.reduce((sum, each) => sum + each) / middle.length;
}

export function screenIsLargeEnough(): boolean {
  const [long, short] = [Math.max(innerWidth, innerHeight), Math.min(innerWidth, innerHeight)];
  return SMALLEST_TARGET * Math.min(long / WIDTH, short / HEIGHT) >= SMALLEST_TARGET_PX;
}

export async function measureRig(deviceId: string, sizePx: [number, number], sound: boolean): Promise<Rig> {
  const frameMs = await measureFrameMs();
  const kind = deviceKind();
  const fullScreen = Boolean(document.fullscreenElement) || isLikeAnApp();
  return {
    device: `${kind}-${deviceId}`,
    width_px: sizePx[0],
    height_px: sizePx[1],
    frame_ms: frameMs,
    sound,
    details: { kind, system: navigator.userAgent, input: "browser", full_screen: fullScreen },
    checks: [
      {
        name: "refresh rate",
        status: frameMs <= SLOWEST_FRAME_MS ? "ok" : "warn",
        finding: `${Math.round(1000 / frameMs)} frames a second.`,
      },
      {
        name: "screen size",
        status: screenIsLargeEnough() ? "ok" : "warn",
        finding: `${innerWidth} by ${innerHeight} CSS pixels.`,
      },
    ],
  };
}
