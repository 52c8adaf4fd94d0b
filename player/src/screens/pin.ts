/** The adult's PIN. It has its own keys, since a tablet's keyboard would cover the screen. */

import type { Player } from "../app";
import { ask, button, type Content, element, homeButton } from "./elements";

const DIGITS = 4;

/** True if one of `pins` was typed, and false if the adult left. */
export function askForPin(player: Player, pins: string[], above?: Content): Promise<boolean> {
  const { words } = player;
  return ask((choose) => {
    let typed = "";
    const dots = element("p.typed");
    const prompt = element("p", words.text("adult_pin"));
    prompt.setAttribute("role", "status");
    const type = (digit: string) => {
      typed += digit;
      if (pins.includes(typed)) choose(true);
      else if (typed.length === DIGITS) {
        typed = "";
        prompt.textContent = `${words.text("wrong_pin")} ${words.text("adult_pin")}`;
      }
      dots.textContent = "●".repeat(typed.length);
    };
    const keypad = element("div.keypad", ...[..."1234567890"].map((digit) => button(digit, () => type(digit))));
    const leave = homeButton(player, () => choose(false));
    return [
      above,
      element("div.middle", element("div.code", leave, element("div.notice.middle", prompt, dots, keypad))),
    ];
  });
}
