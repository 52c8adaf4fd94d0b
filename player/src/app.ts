/** What every screen works with. */

import type { Speaker } from "./game/speaker";
import type { Python } from "./python/python";
import type { Storage } from "./storage";
import type { Words } from "./words";

/** A try-out has only this much, and so can keep nothing. */
export interface Player {
  python: Python;
  speaker: Speaker;
  words: Words;
}

export interface App extends Player {
  storage: Storage;
}
