/** One child's turn, from their picture to goodbye. */

import type { App } from "../app";
import { localNow } from "../calendar";
import { onScreen } from "../game/on-screen";
import { playSession } from "../game/session";
import { reload } from "../install";
import type { Due, Played, Ticket } from "../python/calls";
import { wordsFor } from "../voices";
import { art, ask, badge, button, element, homeButton, notice, pictureButton, say, spokenLine } from "./elements";
import { askForPin } from "./pin";
import { signIn } from "./sign-in";

/** So that the next child does not find somebody else's screen. */
const GOODBYE_MS = 12_000;
const LONGEST_ABSENCE_MS = 600_000;

async function whatIsDue({ python, storage }: App, ticket: Ticket): Promise<Due> {
  const played = (await storage.sessionsOf(ticket.holder)).map((session) => session.played);
  return python.call("due", { ticket, played, now: localNow() });
}

function goodbye(app: App, line: string, forAdults?: string): Promise<void> {
  say(app, line);
  return ask((leave) => {
    if (!forAdults) setTimeout(leave, GOODBYE_MS);
    const told = forAdults && notice(app.words.text(forAdults));
    const home = pictureButton(art("button_home"), app.words.text("back"), () => leave());
    return [
      spokenLine(app, line),
      element("div.middle", art(line === "ask_adult" ? "witch" : "witch_cheer", "character"), told, home),
    ];
  });
}

function aloneOrWithAdult(app: App, ticket: Ticket): Promise<"alone" | "with_adult" | undefined> {
  return ask((choose) => [
    element(
      "div.middle",
      badge(ticket.sign_in),
      pictureButton(art("button_go"), app.words.text("play"), () => choose("alone")),
    ),
    element(
      "footer.row",
      homeButton(app, () => choose(undefined)),
      button(app.words.text("with_adult"), () => choose("with_adult")),
    ),
  ]);
}

/** The session to play, if anyone still wants to. An adult who has given the PIN is not asked again in this turn. */
async function chosen(app: App, ticket: Ticket, due: Due, adultIsHere: boolean): Promise<Played | null> {
  if (!due.with_adult) return due.alone;
  if (adultIsHere) return due.with_adult;
  if (due.alone) {
    const choice = await aloneOrWithAdult(app, ticket);
    if (choice !== "with_adult") return choice ? due.alone : null;
  } else {
    say(app, "ask_adult");
  }
  return (await askForPin(app, [ticket.pin], !due.alone && spokenLine(app, "ask_adult"))) ? due.with_adult : null;
}

async function playWhatIsDue(app: App, ticket: Ticket): Promise<void> {
  let supervised = false;
  for (;;) {
    const due = await whatIsDue(app, ticket);
    if (due.expired) return goodbye(app, "ask_adult", "ticket_expired");
    if (!due.alone && !due.with_adult) return goodbye(app, "done_today");
    const played = await chosen(app, ticket, due, supervised);
    if (!played) return;
    supervised = played === due.with_adult;
    await app.storage.requireRoom();
    const deviceId = await app.storage.deviceId();
    const status = await onScreen({ ...app, deviceId }, (stage, rig) =>
      playSession(app, { ticket, played, supervised }, stage, rig),
    );
    if (status === "stopped") return goodbye(app, "see_you");
    // A child who plays alone is not sent for an adult at the end of their practice.
    if (status === "complete" && !supervised && !(await whatIsDue(app, ticket)).alone)
      return goodbye(app, "done_today");
  }
}

/** Whoever picks the tablet up later may be another child. A reload loses nothing, and they must sign in. */
function startAfreshIfLeftForLong(signal: AbortSignal): void {
  let leftAtMs = Date.now(); // performance.now() can stand still while a device sleeps
  const onVisibility = () => {
    if (document.hidden) leftAtMs = Date.now();
    else if (Date.now() - leftAtMs > LONGEST_ABSENCE_MS) reload();
  };
  document.addEventListener("visibilitychange", onVisibility, { signal });
}

export async function takeTurn(forAnyone: App, withThatPicture: [Ticket, ...Ticket[]]): Promise<void> {
  const inLanguageOf = async (ticket: Ticket): Promise<App> => {
    const words = await wordsFor(forAnyone, ticket, [forAnyone.words.code]);
    words.labelPage();
    return { ...forAnyone, words };
  };
  const signingIn = await inLanguageOf(withThatPicture[0]);
  const ticket = await signIn(signingIn, withThatPicture);
  if (ticket === "left") return;
  if (ticket === "wrong") return goodbye(signingIn, "ask_adult");
  const app = await inLanguageOf(ticket); // the voice then stays the same for the whole turn
  const ended = new AbortController();
  startAfreshIfLeftForLong(ended.signal);
  await playWhatIsDue(app, ticket).finally(() => ended.abort());
}
