/** Start the player: install it if this is the first visit, then show one screen after another for ever. */

import type { App, Player } from "./app";
import { Speaker } from "./game/speaker";
import { browserIsRecentEnough, claimTheOnlyTab, download, isInstalled, reload, updateIfReady } from "./install";
import { Python } from "./python/python";
import { takeTickets } from "./screens/add-ticket";
import { ask, button, element, faultNotice, notice, show } from "./screens/elements";
import { type Action, home, withoutStorage } from "./screens/home";
import { tryOutFromLink } from "./screens/try-out";
import { artAddress, loadArt } from "./shipped";
import { Storage, StorageFault } from "./storage";
import { wordsForAll } from "./voices";
import { Words } from "./words";

const LOOK_FOR_UPDATES_EVERY_MS = 3_600_000;
const RELOADED = "fextask reloaded to install";

async function giveUp(words: Words, key: string, cause?: unknown): Promise<never> {
  if (cause) console.error(cause);
  await ask<void>((again) => [
    element(
      "div.sheet",
      element("h1", "fextask"),
      faultNotice(words.text(key)),
      cause instanceof Error && element("small", cause.message.trim().split("\n").at(-1)),
      element(
        "div.row",
        button(words.text("try_again"), () => again(), true),
      ),
    ),
  ]);
  return reload();
}

async function installOnce(words: Words): Promise<void> {
  if (!browserIsRecentEnough()) return giveUp(words, "too_old");
  // If the reload after installing did not help, another would not either.
  const hasReloaded = history.state === RELOADED;
  history.replaceState(null, "");
  if (isInstalled()) return;
  if (hasReloaded) return giveUp(words, "too_old");
  const progress = element("progress");
  progress.setAttribute("aria-label", words.text("downloading"));
  show(element("div.sheet", element("h1", "fextask"), element("p", words.text("downloading")), progress));
  await download((share) => Object.assign(progress, { value: share })).catch((error) =>
    giveUp(words, "download_failed", error),
  );
  history.replaceState(RELOADED, "");
  await reload();
}

function forgetLink(): void {
  history.replaceState(null, "", location.pathname + location.search);
}

/** A ticket's link, or a try-out's. A ticket is then taken out of the address, so that a wipe is for good. */
async function followLink(player: Player, app: () => Promise<App>): Promise<string | undefined> {
  const link = location.hash;
  const asked = new URLSearchParams(link.slice(1));
  const protocol = asked.get("try");
  if (protocol !== null) await tryOutFromLink(player, protocol, asked.get("seed"));
  const [, said] = asked.has("ticket") ? await takeTickets(await app(), link) : [];
  if (location.hash === link) forgetLink();
  return said;
}

async function run(player: Player): Promise<never> {
  let storage: Storage | undefined;
  let lookedAtMs = performance.now(); // the browser itself looks as the page opens
  let message = "";
  let interrupt: ((action: Action) => void) | undefined;
  addEventListener("hashchange", () => interrupt?.(async () => {}));

  async function app(): Promise<App> {
    storage ??= await Storage.open();
    return { ...player, storage, words: await wordsForAll({ ...player, storage }) };
  }

  for (;;) {
    try {
      const isTimeToLook = performance.now() - lookedAtMs > LOOK_FOR_UPDATES_EVERY_MS;
      if (isTimeToLook) lookedAtMs = performance.now();
      if (!message) await updateIfReady(isTimeToLook);
      if (location.hash) message = (await followLink(player, app)) ?? "";
      const action = await home(await app(), message, (choose) => {
        interrupt = choose;
        if (location.hash) choose(async () => {}); // a link came while this screen was being made
      });
      const said = await action();
      message = typeof said === "string" ? said : "";
    } catch (error) {
      if (!(error instanceof StorageFault)) throw error;
      // Safari can drop its connection to the storage while the page is in the background, so open it afresh.
      storage = undefined;
      await (await withoutStorage(player, error))();
    }
  }
}

async function main(): Promise<void> {
  const words = new Words(navigator.languages);
  words.labelPage();
  try {
    await installOnce(words);
    show(element("div.middle", notice(words.text("starting"))));
    const python = new Python();
    const [isOnlyTab] = await Promise.all([claimTheOnlyTab(), loadArt(), python.ready]);
    if (!isOnlyTab) await giveUp(words, "open_twice");
    document.body.style.backgroundImage = `url(${artAddress("background")})`;
    await run({ python, speaker: new Speaker(), words });
  } catch (error) {
    await giveUp(words, "failed", error);
  }
}

main();
