/** Have Python play a ticket's session on a Stage, and keep what it writes. */

import type { App } from "../app";
import { localNow } from "../calendar";
import type { Calls, Played, Ticket } from "../python/calls";
import { type Language, shipped } from "../shipped";
import { Words } from "../words";
import type { Rig } from "./rig";
import type { Stage } from "./stage";

/** For a language that the player does not ship, the ticket has the words, and Python lays them over the English. */
export async function gameLanguage(code: string, recorded: Language["recorded"]): Promise<Language> {
  return { ...(await shipped<Language>(`languages/${new Words([code]).code}.json`)), recorded };
}

export async function playSession(
  { python, storage, words }: Omit<App, "speaker">,
  { ticket, played, supervised }: { ticket: Ticket; played: Played; supervised: boolean },
  stage: Stage,
  rig: Rig,
): Promise<Calls["play"]["result"]> {
  const entries = await storage.entriesOf(played.heading.session);
  const language = await gameLanguage(played.heading.settings.language, words.recorded);
  const status = await python.call("play", { ticket, played, entries, language, rig, supervised }, (request) => {
    if (request.name === "date") return localNow();
    if (request.name === "keep") return storage.keep(ticket.holder, request.played, request.entry);
    return stage.answer(request);
  });
  if (status === "cannot_resume") await storage.keep(ticket.holder, { ...played, resumable: false });
  return status;
}
