/** The part of the adult's page that shows the voices on this device, and the children who have none. */

import type { App } from "../app";
import type { Ticket, Voice } from "../python/calls";
import { clipsOf } from "../voices";
import { Words } from "../words";
import { ask, badge, button, type Content, element, say } from "./elements";

type Choose = (action: () => Promise<undefined>) => void;

async function removeIfSure({ storage, words }: App, voice: Voice): Promise<undefined> {
  const isSure = await ask<boolean>((choose) => [
    element(
      "div.sheet",
      element("p", words.text("voice_remove_question", { name: voice.name })),
      element(
        "div.row.unhurried",
        button(words.text("back"), () => choose(false), true),
        button(words.text("voice_remove"), () => choose(true)),
      ),
    ),
  ]);
  if (isSure) await storage.removeVoice(voice.language);
}

function hear(app: App, voice: Voice): Promise<void> {
  const clips = clipsOf(voice, app.speaker);
  return say({ ...app, words: new Words([], null, clips) }, Object.keys(clips)[0] ?? "");
}

function hasShippedVoice({ settings, words }: Ticket): boolean {
  return settings.language === "en" && (words === null || words.corrections);
}

export function voicesSection(app: App, voices: Voice[], tickets: Ticket[], choose: Choose): Content[] {
  const { words } = app;
  const rows = voices.map((voice) => {
    const about = { name: voice.name, count: Object.keys(voice.recordings).length, date: words.day(voice.made) };
    return element(
      "li.row",
      element("span.grow", words.text("voice_line", about)),
      button(words.text("voice_hear"), () => hear(app, voice)),
      button(words.text("voice_remove"), () => choose(() => removeIfSure(app, voice))),
    );
  });
  const recorded = new Set(voices.map((voice) => voice.language));
  const unheard = tickets.filter((ticket) => !hasShippedVoice(ticket) && !recorded.has(ticket.settings.language));
  if (!rows.length && !unheard.length) return [];
  return [
    element("h2", words.text("voices")),
    rows.length > 0 && element("ul", ...rows),
    unheard.length > 0 && element("p.fault", words.text("voice_missing")),
    unheard.length > 0 && element("div.row", ...unheard.map((ticket) => badge(ticket.sign_in))),
  ];
}
