/** The adult's page: it checks the device, shows what has not been sent, and wipes a child. */

import type { App } from "../app";
import { today } from "../calendar";
import { measureFrameMs, mustInstallFirst, SLOWEST_FRAME_MS, screenIsLargeEnough } from "../game/rig";
import type { Ticket } from "../python/calls";
import { sendResults } from "../results";
import { type Session, type Storage, StorageFault, unsent } from "../storage";
import { Words } from "../words";
import { addTickets } from "./add-ticket";
import { ask, badge, badgeName, button, element, notice, say } from "./elements";
import { voicesSection } from "./voices";

declare const VERSION: string;

/** The only language whose voice is shipped. */
const ENGLISH = new Words(["en"]);

type Finding = [isGood: boolean, text: string];

/** The key of the words that say why nobody can play, if that is so. */
export async function storageFault(storage: Storage): Promise<string | undefined> {
  try {
    await storage.requireRoom();
    return undefined;
  } catch (error) {
    if (error instanceof StorageFault) return error.reason;
    throw error;
  }
}

async function deviceFindings({ storage, words }: App): Promise<Finding[]> {
  const fault = await storageFault(storage);
  const isKept = (await navigator.storage?.persisted?.()) === true;
  const frameMs = await measureFrameMs();
  const isQuick = frameMs <= SLOWEST_FRAME_MS;
  const isLarge = screenIsLargeEnough();
  return [
    [!fault, words.text(fault ?? "storage_ok")],
    [isKept, words.text(isKept ? "kept_ok" : "kept_doubtful")],
    mustInstallFirst() ? [false, words.text("install_first")] : [true, words.text("offline_ok")],
    [isQuick, words.text(isQuick ? "screen_ok" : "screen_slow", { rate: Math.round(1000 / frameMs) })],
    [isLarge, words.text(isLarge ? "size_ok" : "size_small")],
  ];
}

async function wipeIfSure(app: App, ticket: Ticket, sessions: Session[]): Promise<undefined> {
  const { words } = app;
  const isSure = await ask<boolean>((choose) => [
    element(
      "div.sheet",
      badge(ticket.sign_in),
      element("p", words.text("wipe_question", { unsent: unsent(sessions) })),
      sessions.some((session) => !session.collected) && element("p.fault", words.text("wipe_ask_first")),
      element(
        "div.row.unhurried",
        button(words.text("back"), () => choose(false), true),
        button(words.text("wipe_yes"), () => choose(true)),
      ),
    ),
  ]);
  if (isSure) await app.storage.wipe(ticket.holder);
}

export async function send({ storage, words }: App, everything = false): Promise<string | undefined> {
  const happened = await sendResults(storage, everything);
  return happened && words.text(happened);
}

export async function adultPage(app: App): Promise<void> {
  const { storage, words } = app;
  const findings = await deviceFindings(app);
  let message: string | undefined;
  for (;;) {
    const tickets = await storage.currentTickets();
    tickets.sort((one, other) => badgeName(one.sign_in).localeCompare(badgeName(other.sign_in)));
    const sessions = await storage.allSessions();
    const voices = await storage.allVoices();
    const action = await ask<(() => Promise<string | undefined>) | undefined>((choose) => {
      const children = tickets.map((ticket) => {
        const own = sessions.filter((session) => session.holder === ticket.holder);
        const line = words.text("child_line", { unsent: unsent(own), expires: words.day(ticket.expires) });
        const wipe = button(words.text("wipe"), () => choose(() => wipeIfSure(app, ticket, own)));
        return element("li.row", badge(ticket.sign_in), element("span.grow", line), wipe);
      });
      const checks = findings.map(([isGood, text]) => element(isGood ? "li" : "li.fault", isGood ? "✓ " : "! ", text));
      const actions = element(
        "div.row",
        button(words.text("send"), () => choose(() => send(app)), true),
        button(words.text("add_ticket"), () => choose(() => addTickets(app))),
        sessions.some((session) => session.collected) &&
          button(words.text("send_all"), () => choose(() => send(app, true))),
        button(words.text("back"), () => choose(undefined)),
      );
      const testSound = button(words.text("test_sound"), () => say({ ...app, words: ENGLISH }, "find_picture"));
      return [
        element(
          "div.sheet",
          element("h1", words.text("for_adults")),
          actions,
          notice(message),
          element("h2", words.text("device")),
          element("ul", ...checks, element("li", words.text("date_is", { date: words.day(today()) }))),
          element("div.row", testSound, words.text("version", { version: VERSION })),
          ...voicesSection(app, voices, tickets, choose),
          children.length > 0 && element("h2", words.text("children")),
          element("ul", ...children),
        ),
      ];
    });
    if (!action) return;
    message = await action();
  }
}
