/** Play a shipped protocol, and keep nothing. */

import type { Player } from "../app";
import { fillTheScreen, onScreen } from "../game/on-screen";
import type { StageRequest } from "../game/requests";
import { gameLanguage } from "../game/session";
import { shipped, type Tryable } from "../shipped";
import { art, ask, button, element, notice } from "./elements";

export const DEMO = "witch-demo";

function tryable(): Promise<Record<string, Tryable>> {
  return shipped("protocols.json");
}

/** Call this straight from a tap, which is what allows sound. */
export async function tryOut(player: Player, name: string, seed: number | null = null): Promise<void> {
  await fillTheScreen();
  const protocol = (await tryable())[name]?.settings;
  const language = await gameLanguage(player.words.code, {});
  await onScreen({ ...player, deviceId: "guest" }, (stage, rig) =>
    player.python.call("try_out", { protocol, language, rig, seed }, (request) =>
      stage.answer(request as StageRequest),
    ),
  );
}

/** For an address that ends in #try=NAME, and perhaps &seed=N. */
export async function tryOutFromLink(player: Player, name: string, seed: string | null): Promise<void> {
  const { words } = player;
  if (!Object.hasOwn(await tryable(), name)) {
    const refusal = notice(words.text("no_such_game", { name }));
    return ask((leave) => [
      element(
        "div.middle",
        refusal,
        button(words.text("back"), () => leave()),
      ),
    ]);
  }
  await ask<void>((begin) => {
    const whole = element("button.game.picture", element("span.middle", art("witch", "character")));
    whole.firstElementChild?.append(element("span.notice", words.text("tap_to_begin")));
    whole.addEventListener("click", () => begin());
    return [whole];
  });
  await tryOut(player, name, seed && /^\d{1,9}$/.test(seed) ? Number(seed) : null);
}

export async function chooseTryOut(player: Player): Promise<void> {
  const { words } = player;
  const protocols = Object.entries(await tryable());
  const name = await ask<string | undefined>((choose) => [
    element(
      "div.sheet",
      element("h1", words.text("try_others")),
      element(
        "div.row",
        button(words.text("back"), () => choose(undefined)),
      ),
      element(
        "ul",
        ...protocols.map(([key, { title }]) =>
          element(
            "li",
            button(title, () => choose(key)),
          ),
        ),
      ),
    ),
  ]);
  if (name) await tryOut(player, name);
}
