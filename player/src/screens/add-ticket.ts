/** Take tickets in. An iPad's camera opens a link in Safari, not in the installed player, so it must scan them itself. */

import jsQR from "jsqr";
import type { App } from "../app";
import { mustInstallFirst } from "../game/rig";
import { ask, button, element, notice } from "./elements";

/** A class's tickets, each with the largest protocol, stay far below this. */
const LARGEST_FILE_BYTES = 20_000_000;
const SCAN_EVERY_MS = 200;

/** Returns whether any were taken, and what to tell the adult. */
export async function takeTickets({ python, storage, words }: App, text: string): Promise<[boolean, string]> {
  const read = await python.call("read_tickets", { text });
  if ("refused" in read) return [false, words.text(`ticket_${read.refused}`)];
  const known = new Set((await storage.allTickets()).map((ticket) => ticket.id));
  await storage.addTickets(read.tickets);
  const count = (await storage.currentTickets()).filter((ticket) => !known.has(ticket.id)).length;
  navigator.storage?.persist?.().catch(() => {}); // the adult's page says whether the browser agreed
  return [true, words.text(count ? "tickets_added" : "tickets_known", { count })];
}

/** Resolves with the first code that the camera sees, or with nothing once `video` has left the page. */
async function scanned(video: HTMLVideoElement): Promise<string | undefined> {
  const wanted = { facingMode: "environment", width: { ideal: 1920 }, height: { ideal: 1080 } };
  const camera = await navigator.mediaDevices.getUserMedia({ video: wanted });
  try {
    Object.assign(video, { srcObject: camera, muted: true, playsInline: true, hidden: false });
    await video.play();
    video.scrollIntoView({ block: "nearest" });
    const pen = element("canvas").getContext("2d", { willReadFrequently: true });
    while (pen && video.isConnected) {
      await new Promise((resolve) => setTimeout(resolve, SCAN_EVERY_MS));
      const [width, height] = [video.videoWidth, video.videoHeight];
      if (!width) continue;
      Object.assign(pen.canvas, { width, height });
      pen.drawImage(video, 0, 0);
      const code = jsQR(pen.getImageData(0, 0, width, height).data, width, height, { inversionAttempts: "dontInvert" });
      if (code?.data) return code.data;
    }
    return undefined;
  } finally {
    for (const track of camera.getTracks()) track.stop();
  }
}

function offeredText({ words }: App, message: string): Promise<string | undefined> {
  return ask((choose) => {
    const said = notice(message);
    const video = Object.assign(element("video"), { hidden: true });
    const scan = button(
      words.text("scan"),
      async () => {
        scan.disabled = true;
        said.textContent = words.text("scan_how");
        try {
          choose(await scanned(video));
        } catch {
          said.textContent = words.text("no_camera");
          scan.disabled = false;
        }
      },
      true,
    );
    const file = Object.assign(element("input"), { type: "file", hidden: true });
    file.addEventListener("change", async () => {
      const chosen = file.files?.[0];
      if (chosen) choose(chosen.size > LARGEST_FILE_BYTES ? "" : await chosen.text().catch(() => ""));
    });
    const pasted = Object.assign(element("textarea"), { rows: 2, spellcheck: false });
    const ways = element(
      "div.row",
      scan,
      button(words.text("choose_file"), () => file.click()),
      file,
    );
    const add = button(words.text("add_ticket"), () => choose(pasted.value));
    return [
      element(
        "div.sheet",
        element("h1", words.text("add_ticket")),
        element("p", words.text("add_ticket_how")),
        mustInstallFirst() && element("p.fault", words.text("install_first")),
        ways,
        said,
        video,
        element("label", words.text("paste"), pasted),
        element(
          "div.row",
          add,
          button(words.text("back"), () => choose(undefined)),
        ),
      ),
    ];
  });
}

/** Returns what to tell the adult, if tickets were added. */
export async function addTickets(app: App): Promise<string | undefined> {
  let message = "";
  for (;;) {
    const text = await offeredText(app, message);
    if (text === undefined) return undefined;
    const [taken, said] = await takeTickets(app, text);
    if (taken) return said;
    message = said;
  }
}
