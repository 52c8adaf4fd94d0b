/** The files that the build writes beside the code: art, languages and protocols. */

export interface Clip {
  path: string;
  duration_ms: number;
}

/** Python reads the rest. */
export interface Language {
  code: string;
  clips: Record<string, Clip>;
  /** The user's own voice. It is not in the file. */
  recorded: Record<string, Clip>;
}

export interface Tryable {
  title: string;
  settings: unknown;
}

export async function shipped<T>(path: string): Promise<T> {
  const response = await fetch(path);
  if (!response.ok) throw new Error(`${path} is missing from the player.`);
  return response.json();
}

let drawings: Record<string, string> = {};
const addresses = new Map<string, string>();

export async function loadArt(): Promise<void> {
  drawings = await shipped("art.json");
}

export function svgOf(art: string): string {
  const svg = drawings[art];
  if (svg === undefined) throw new Error(`There is no picture "${art}".`);
  return svg;
}

/** For an image on the page. */
export function artAddress(art: string): string {
  const address = addresses.get(art) ?? URL.createObjectURL(new Blob([svgOf(art)], { type: "image/svg+xml" }));
  addresses.set(art, address);
  return address;
}
