/** The player's own words, from player/words. They are part of the page, since the first download needs them too. */

import type { Ticket } from "./python/calls";
import type { Clip } from "./shipped";

/** The build fills this in, by language. */
declare const WORDS: Record<string, Texts> & { en: Texts };

interface Texts {
  speech: Record<string, string>;
  adult: Record<string, string>;
  /** The address of each spoken line's recording, if the language has a voice. */
  voice: Record<string, string>;
}

export class Words {
  readonly code: string;
  private readonly texts: Texts;

  /**
   * In the first of these languages that the player has, or else in English. What the user has typed (`own`) and
   * recorded takes the place of what is shipped.
   */
  constructor(
    wanted: readonly string[],
    private readonly own: Ticket["words"] = null,
    readonly recorded: Record<string, Clip> = {},
  ) {
    const codes = wanted.map((each) => each.split("-")[0] ?? "");
    this.code = codes.find((code) => Object.hasOwn(WORDS, code)) ?? "en";
    this.texts = WORDS[this.code] ?? WORDS.en;
  }

  /** So that a screen reader speaks the page in this language. */
  labelPage(): void {
    document.documentElement.lang = this.code;
  }

  text(key: string, values: Record<string, string | number> = {}): string {
    const text = this.texts.adult[key] ?? this.own?.tablet[key] ?? this.texts.speech[key];
    if (text === undefined) throw new Error(`There are no words for "${key}".`);
    return text.replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
  }

  recording(line: string): string | undefined {
    const shipped = this.own?.tablet[line] === undefined ? this.texts.voice[line] : undefined;
    return this.recorded[line]?.path ?? shipped;
  }

  /** `day` is a date such as 2026-03-14. */
  day(day: string): string {
    return new Date(`${day}T12:00`).toLocaleDateString(this.code, { dateStyle: "long" });
  }
}
