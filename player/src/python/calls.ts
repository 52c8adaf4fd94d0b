/** What the page can ask of Python. fextask/stages/browser/player.py answers; only the fields used here are typed. */

import type { Rig } from "../game/rig";
import type { Language } from "../shipped";

export interface SignIn {
  animal: string;
  colour: string;
  code: string[];
}

export interface Ticket {
  id: string;
  holder: string;
  issued: string;
  expires: string;
  key: string;
  sign_in: SignIn;
  pin: string;
  settings: { language: string };
  words: { tablet: Record<string, string>; corrections: boolean } | null;
  collected: string[];
}

/** What the user has recorded in one language. */
export interface Voice {
  language: string;
  name: string;
  made: string;
  recordings: Record<string, { mp3: string; duration_ms: number }>;
}

export interface Played {
  heading: { session: string; ticket: string; settings: { language: string } };
  entries: number;
  status: Status;
  resumable: boolean;
}

export interface Due {
  alone: Played | null;
  with_adult: Played | null;
  expired: boolean;
}

export type Status = "complete" | "stopped" | "interrupted";

export interface Calls {
  read_tickets: { given: { text: string }; result: { tickets: Ticket[]; voices: Voice[] } | { refused: string } };
  due: { given: { ticket: Ticket; played: Played[]; now: string }; result: Due };
  play: {
    given: { ticket: Ticket; played: Played; entries: unknown[]; language: Language; rig: Rig; supervised: boolean };
    result: Status | "cannot_resume";
  };
  try_out: { given: { protocol: unknown; language: Language; rig: Rig; seed: number | null }; result: Status };
}
