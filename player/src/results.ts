/**
 * The file of results. It repeats all that the laptop has not acknowledged, so a file that is lost costs nothing.
 * Each ticket's part is sealed to that ticket's key. It is a .txt file because Chrome shares only a few types.
 */

import { Encrypter } from "age-encryption";
import { localNow } from "./calendar";
import type { Ticket } from "./python/calls";
import type { Session, Storage } from "./storage";

const FORMAT = 1;

async function base64(bytes: Uint8Array): Promise<string> {
  const reader = new FileReader();
  const read = new Promise((resolve) => reader.addEventListener("loadend", resolve));
  reader.readAsDataURL(new Blob([new Uint8Array(bytes)]));
  await read;
  if (typeof reader.result !== "string") throw reader.error;
  return reader.result.slice(reader.result.indexOf(",") + 1);
}

async function sealedPart(storage: Storage, ticket: Ticket, sessions: Session[]): Promise<string> {
  const journals = [];
  for (const { played } of sessions) {
    journals.push({ heading: played.heading, entries: await storage.entriesOf(played.heading.session) });
  }
  const text = new Blob([JSON.stringify({ format: FORMAT, ticket: ticket.id, journals })]);
  const packed = await new Response(text.stream().pipeThrough(new CompressionStream("gzip"))).arrayBuffer();
  const sealer = new Encrypter();
  sealer.addRecipient(ticket.key);
  return base64(await sealer.encrypt(new Uint8Array(packed)));
}

async function resultsFile(storage: Storage, sessions: Session[]): Promise<File> {
  const parts = [];
  for (const ticket of await storage.allTickets()) {
    const own = sessions.filter((session) => session.played.heading.ticket === ticket.id);
    if (own.length) parts.push({ ticket: ticket.id, sealed: await sealedPart(storage, ticket, own) });
  }
  const when = localNow().slice(0, 16).replace("T", "-").replace(":", "");
  const content = JSON.stringify({ fextask: "results", format: FORMAT, parts });
  return new File([content], `fextask-results-${when}-${await storage.deviceId()}.txt`, { type: "text/plain" });
}

/** False if the adult closed the share sheet. */
async function shareOrDownload(file: File): Promise<boolean> {
  if (navigator.canShare?.({ files: [file] })) {
    try {
      await navigator.share({ files: [file] });
      return true;
    } catch (error) {
      if (error instanceof DOMException && error.name === "AbortError") return false;
      // Sealing took longer than the browser lets a tap count, or sharing is forbidden here.
    }
  }
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: file.name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  return true;
}

/**
 * Returns the key of the words that say what happened, if anything did. `everything` adds what the laptop has
 * acknowledged, for when it has since been put back to an older backup.
 */
export async function sendResults(
  storage: Storage,
  everything: boolean,
): Promise<"sent" | "nothing_to_send" | undefined> {
  const sessions = (await storage.allSessions()).filter((session) => everything || !session.collected);
  if (!sessions.length) return "nothing_to_send";
  if (!(await shareOrDownload(await resultsFile(storage, sessions)))) return undefined;
  await storage.markSent(sessions).catch(() => {}); // a full device must still get its results out
  return "sent";
}
