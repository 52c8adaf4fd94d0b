/** The words and the voice of a ticket's language. */

import type { App } from "./app";
import type { Speaker } from "./game/speaker";
import type { Ticket, Voice } from "./python/calls";
import type { Clip } from "./shipped";
import { Words } from "./words";

/** By line. The speaker can then play them. */
export function clipsOf(voice: Voice, speaker: Speaker): Record<string, Clip> {
  const clips: Record<string, Clip> = {};
  for (const [line, { mp3, duration_ms }] of Object.entries(voice.recordings)) {
    const path = `recorded/${voice.language}/${line}`;
    speaker.learn(path, mp3);
    clips[line] = { path, duration_ms };
  }
  return clips;
}

/** `otherwise` are the languages for the adult's words, if the player does not ship the ticket's. */
export async function wordsFor(
  { storage, speaker }: Pick<App, "storage" | "speaker">,
  ticket: Ticket,
  otherwise: readonly string[],
): Promise<Words> {
  const voice = await storage.voiceOf(ticket.settings.language);
  return new Words([ticket.settings.language, ...otherwise], ticket.words, voice && clipsOf(voice, speaker));
}

/** For the screens that all the children share: in the language that most of them have. */
export async function wordsForAll(app: Pick<App, "storage" | "speaker">): Promise<Words> {
  const tickets = await app.storage.currentTickets();
  const sharing = ({ settings }: Ticket) => tickets.filter((each) => each.settings.language === settings.language);
  const commonestFirst = [...tickets].sort((one, other) => sharing(other).length - sharing(one).length);
  const wanted = [...commonestFirst.map((ticket) => ticket.settings.language), ...navigator.languages];
  return commonestFirst[0] ? wordsFor(app, commonestFirst[0], wanted) : new Words(wanted);
}
