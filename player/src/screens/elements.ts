/** Build and show the screens around the game. Text is only ever put in as text. */

import type { Player } from "../app";
import type { SignIn } from "../python/calls";
import { artAddress } from "../shipped";

export type Content = Node | string | false | null | undefined;
type Tag = keyof HTMLElementTagNameMap;

const ANIMAL_NAMES: Record<string, string> = { player_1: "owl", player_2: "cat" };

/** `element("p.notice", "Hello")` is a paragraph of the class "notice". */
export function element<T extends Tag>(name: T | `${T}.${string}`, ...content: Content[]): HTMLElementTagNameMap[T] {
  const [tag, ...classes] = name.split(".");
  const made = document.createElement(tag as T);
  made.classList.add(...classes);
  made.append(...content.filter((each) => typeof each === "string" || each instanceof Node));
  return made;
}

export function show(...content: Content[]): void {
  const screen = document.getElementById("screen");
  screen?.replaceChildren(...element("div", ...content).childNodes);
  screen?.removeAttribute("inert");
  screen?.scrollTo(0, 0);
}

/** Show a screen, and wait until one of its parts calls `choose`. It then takes no more taps. */
export async function ask<T>(screen: (choose: (choice: T) => void) => Content[]): Promise<T> {
  const choice = await new Promise<T>((resolve) => show(...screen(resolve)));
  document.getElementById("screen")?.setAttribute("inert", "");
  return choice;
}

export function art(name: string, className = ""): HTMLImageElement {
  return Object.assign(new Image(), { src: artAddress(name), alt: "", className });
}

export function button(text: string, onClick: () => unknown, isFirst = false): HTMLButtonElement {
  const made = element(isFirst ? "button.plain.first" : "button.plain", text);
  made.addEventListener("click", onClick);
  return made;
}

/** For a child. `name` is for a screen reader. */
export function pictureButton(
  picture: Node,
  name: string,
  onClick: () => unknown,
  look = "picture",
): HTMLButtonElement {
  const made = element(`button.${look}`, picture);
  made.setAttribute("aria-label", name);
  made.addEventListener("click", onClick);
  return made;
}

/** Such as "yellow fox". */
export function badgeName({ animal, colour }: SignIn): string {
  return `${colour} ${ANIMAL_NAMES[animal] ?? animal.replace("friend_", "")}`;
}

export function badge(picture: SignIn): HTMLElement {
  const animal = Object.assign(art(picture.animal), { alt: badgeName(picture) });
  return element("span.badge", art(`badge_${picture.colour}`), animal);
}

export function notice(text = ""): HTMLElement {
  const made = element("p.notice", text);
  made.setAttribute("role", "status");
  return made;
}

export function faultNotice(text: string): HTMLElement {
  const made = element("p.fault", text);
  made.setAttribute("role", "alert");
  return made;
}

export async function say({ speaker, words }: Player, line: string): Promise<void> {
  const clip = words.recording(line);
  if (!clip) return;
  await speaker.load([clip]);
  speaker.speak(clip);
}

/** The line in writing, with a button to hear it if there is a voice. */
export function spokenLine(player: Player, line: string): HTMLElement {
  const { words } = player;
  const again = pictureButton(art("button_replay"), words.text("hear_again"), () => say(player, line), "picture.small");
  return element("div.row", words.recording(line) && again, notice(words.text(line)));
}

export function homeButton({ words }: Player, onClick: () => unknown): HTMLButtonElement {
  return pictureButton(art("button_home"), words.text("back"), onClick, "picture.small");
}
