/** A child confirms their picture with three others, so that a classmate does not play in their place. */

import type { Player } from "../app";
import type { SignIn, Ticket } from "../python/calls";
import { art, ask, badge, element, homeButton, pictureButton, say, spokenLine } from "./elements";

/** The build fills this in, from stages/browser/ticket.py. */
declare const CODE_PICTURES: string[];

const TRIES = 3;
const LAST_PICTURE_SHOWN_MS = 400;

function tappedCode(player: Player, picture: SignIn, line: string): Promise<string[] | undefined> {
  say(player, line);
  return ask((choose) => {
    const tapped: string[] = [];
    const slots = picture.code.map(() => element(line === "code_again" ? "span.slot.wrong" : "span.slot"));
    const tiles = CODE_PICTURES.map((name) => {
      const tap = () => {
        if (tapped.length === slots.length) return;
        tile.disabled = true; // no code has a picture twice, so a finger that bounces does no harm
        slots[tapped.length]?.append(art(`ingredient_${name}`));
        tapped.push(name);
        if (tapped.length === slots.length) setTimeout(() => choose(tapped), LAST_PICTURE_SHOWN_MS);
      };
      const tile = pictureButton(art(`ingredient_${name}`), name, tap, "tile");
      return tile;
    });
    const leave = homeButton(player, () => choose(undefined));
    const whose = element("div.middle", badge(picture), element("div.row", ...slots), leave);
    return [
      spokenLine(player, line),
      element("div.middle", element("div.code", whose, element("div.tiles.unhurried", ...tiles))),
    ];
  });
}

/** `tickets` all have one picture. There are several only if two laptops gave it out, and the code then tells. */
export async function signIn(player: Player, tickets: [Ticket, ...Ticket[]]): Promise<Ticket | "left" | "wrong"> {
  for (let tries = 0; tries < TRIES; tries += 1) {
    const code = await tappedCode(player, tickets[0].sign_in, tries ? "code_again" : "tap_code");
    if (!code) return "left";
    const ticket = tickets.find((each) => each.sign_in.code.join() === code.join());
    if (ticket) return ticket;
  }
  return "wrong";
}
