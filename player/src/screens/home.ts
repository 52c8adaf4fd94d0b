/** The screen that the player rests on: the children's pictures or, with no ticket, the demo. */

import type { App, Player } from "../app";
import { fillTheScreen } from "../game/on-screen";
import { mustInstallFirst } from "../game/rig";
import type { Ticket } from "../python/calls";
import { type StorageFault, unsent } from "../storage";
import { addTickets } from "./add-ticket";
import { adultPage, send, storageFault } from "./adult";
import {
  art,
  ask,
  badge,
  badgeName,
  button,
  type Content,
  element,
  faultNotice,
  notice,
  pictureButton,
  spokenLine,
} from "./elements";
import { askForPin } from "./pin";
import { chooseTryOut, DEMO, tryOut } from "./try-out";
import { takeTurn } from "./turn";

/** What was chosen. It may return something to tell the adult. */
export type Action = () => Promise<unknown>;
type Choose = (action: Action) => void;

function byPicture(tickets: Ticket[]): [Ticket, ...Ticket[]][] {
  const groups = new Map<string, [Ticket, ...Ticket[]]>();
  for (const ticket of tickets) {
    const picture = badgeName(ticket.sign_in);
    groups.set(picture, [ticket, ...(groups.get(picture) ?? [])]);
  }
  return [...groups].sort(([one], [other]) => one.localeCompare(other)).map(([, group]) => group);
}

function pictures(app: App, tickets: Ticket[], choose: Choose): HTMLElement {
  const buttons = byPicture(tickets).map((group) => {
    return pictureButton(badge(group[0].sign_in), badgeName(group[0].sign_in), () => {
      fillTheScreen();
      choose(() => takeTurn(app, group));
    });
  });
  const shown = element("div.row.children", ...buttons);
  shown.classList.toggle("some", buttons.length > 8);
  shown.classList.toggle("many", buttons.length > 18);
  return element("div.middle", shown);
}

function welcome(player: Player, choose: Choose, ...more: Content[]): HTMLElement {
  const { words } = player;
  return element(
    "div.middle",
    element("div.row", art("witch", "character"), art("fex", "character")),
    element("div.notice", element("h1", "fextask"), element("p", words.text("about"))),
    element(
      "div.row",
      button(words.text("try_demo"), () => choose(() => tryOut(player, DEMO)), true),
      button(words.text("try_others"), () => choose(() => chooseTryOut(player))),
      ...more,
    ),
  );
}

/** A try-out keeps nothing, so it still works. */
export function withoutStorage(player: Player, fault: StorageFault): Promise<Action> {
  const { words } = player;
  return ask((choose) => [
    element(
      "div.sheet",
      element("h1", "fextask"),
      faultNotice(words.text(fault.reason)),
      element(
        "div.row",
        button(words.text("try_again"), () => choose(async () => {}), true),
        button(words.text("try_demo"), () => choose(() => tryOut(player, DEMO))),
        button(words.text("try_others"), () => choose(() => chooseTryOut(player))),
      ),
    ),
  ]);
}

async function forAdults(app: App, tickets: Ticket[]): Promise<void> {
  const pins = tickets.map((ticket) => ticket.pin);
  if (!pins.length || (await askForPin(app, pins))) await adultPage(app);
}

export async function home(app: App, message: string, interruptWith: (choose: Choose) => void): Promise<Action> {
  const { storage, words } = app;
  words.labelPage();
  const tickets = await storage.currentTickets();
  const sessions = await storage.allSessions();
  const fault = await storageFault(storage);
  return ask((choose) => {
    interruptWith(choose);
    const adults = button(words.text("for_adults"), () => choose(() => forAdults(app, tickets)));
    if (!tickets.length) {
      const add = button(words.text("add_ticket"), () => choose(() => addTickets(app)));
      return [notice(message), welcome(app, choose, add, adults)];
    }
    const count = unsent(sessions);
    const sendNow = button(words.text(count ? "send_new" : "send", { count }), () => choose(() => send(app)));
    const again = button(words.text("try_again"), () => choose(async () => {}));
    return [
      spokenLine(app, fault ? "ask_adult" : "find_picture"),
      fault ? element("div.middle", notice(words.text(fault)), again) : pictures(app, tickets, choose),
      notice(message),
      mustInstallFirst() && notice(words.text("install_first")),
      element("footer.row", sessions.length > 0 && sendNow, adults),
    ];
  });
}
