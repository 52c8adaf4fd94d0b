/** Build and show the screens around the game. Text is only ever put in as text. */

import type { Player } from "../app";
import type { SignIn } from "../python/calls";
import { artAddress } from "../shipped";

export type Content = Node | string | false | null | undefined;
type Tag = keyof HTMLElementTagNameMap;

/** `element("p.notice", "Hello")` is a paragraph of the class "notice". */
export function element<T extends Tag>(name: T | `${T}.${string}`, ...content: Content[]): HTMLElementTagNameMap[T] {
  const [tag, ...classes] = name.split(".");
  const made = document.createElement(tag as T);
  made.classList.add(...classes);
  made.append(...content.filter((each) => typeof each === "string" || each instanceof Node));
  return made;
}

export function show(...content: Content[]): void {
  document.getElementById("screen")?.replaceChildren(...element("div", ...content).childNodes);
}

/** Show a screen, and wait until one of its parts calls `choose`. */
export function ask<T>(screen: (choose: (choice: T) => void) => Content[]): Promise<T> {
  return new Promise((resolve) => show(...screen(resolve)));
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

export function badge({ animal, colour }: SignIn): HTMLElement {
  return element("span.badge", art(`badge_${colour}`), art(animal));
}

export function notice(text = ""): HTMLElement {
  const made = element("p.notice", text);
  made.setAttribute("role", "status");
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
