/** What Python asks of the page during a session. Positions are on a canvas of 1024 by 768 units: see play/scene.py. */

import type { Played } from "../python/calls";

export const WIDTH = 1024;
export const HEIGHT = 768;

interface Placed {
  x: number;
  y: number;
  width: number;
}

export interface Sprite extends Placed {
  kind: "sprite";
  art: string;
  angle: number;
  mirror: boolean;
  opacity: number;
  zoom: number;
}

export interface Label extends Placed {
  kind: "label";
  text: string;
  height: number;
  size: number;
  colour: string;
}

export interface Panel extends Placed {
  kind: "panel";
  height: number;
  colour: string;
  opacity: number;
}

export type Item = Sprite | Label | Panel;

export interface Frame {
  backdrop: string;
  /** The photodiode patch: white, black or absent. */
  patch: boolean | null;
  items: Item[];
}

/** A key or a tap. A lapse, such as a locked screen, comes as a key with its name. */
export type Press = { at_ms: number } & ({ key: string } | { x: number; y: number; touch: true | null });

export type StageRequest =
  | { name: "now" }
  | { name: "prepare"; frames: Frame[]; urgent: Frame[]; clips: string[] }
  | { name: "draw"; frame: Frame }
  | { name: "flip" }
  | { name: "animate"; frame: Frame }
  | { name: "wait"; until_ms: number | null; moving: boolean }
  | { name: "speak"; clip: string }
  | { name: "mix"; sounds: { after_ms: number; clip: string }[] }
  | { name: "hush" };

export type Request = StageRequest | { name: "keep"; entry: unknown; played: Played } | { name: "date" };
