/** Take tickets in. An iPad's camera opens a link in Safari, not in the installed player, so it must scan them itself. */

import jsQR from "jsqr";
import type { App } from "../app";
import { mustInstallFirst } from "../game/rig";
import { ask, button, element, faultNotice } from "./elements";

/** A class's tickets, with a whole voice in each of ten languages, stay below this. */
const LARGEST_FILE_MB = 40;
const SCAN_EVERY_MS = 200;

type Offered = { text: string } | { fault: string };

/** Returns whether any were taken, and what to tell the adult. */
export async function takeTickets({ python, storage, words }: App, text: string): Promise<[boolean, string]> {
  const read = await python.call("read_tickets", { text });
  if ("refused" in read) return [false, words.text(read.refused)];
  const known = new Set((await storage.allTickets()).map((ticket) => ticket.id));
  await storage.addTickets(read.tickets, read.voices);
  const count = (await storage.currentTickets()).filter((ticket) => !known.has(ticket.id)).length;
  navigator.storage?.persist?.().catch(() => {}); // the adult's page says whether the browser agreed
  const said = read.voices.map((voice) => words.text("voice_added", { name: voice.name }));
  if (count || !said.length) said.unshift(words.text(count ? "tickets_added" : "tickets_known", { count }));
  return [true, said.join(" ")];
}

/** Resolves with the first code that the camera sees, or with nothing once `video` has left the page. */
async function scanned(video: HTMLVideoElement): Promise<string | undefined> {
  const wanted = { facingMode: "environment", width: { ideal: 1920 }, height: { ideal: 1080 } };
  const camera = await navigator.mediaDevices.getUserMedia({ video: wanted });
  try {
    Object.assign(video, { srcObject: camera, muted: true, playsInline: true });
    await video.play();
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

/** The camera has a screen to itself, so that all of its picture shows, and the way back too. */
function scan({ words }: App): Promise<Offered> {
  return ask((choose) => {
    const video = element("video");
    scanned(video).then(
      (text) => text && choose({ text }),
      () => choose({ fault: words.text("no_camera") }),
    );
    const back = button(words.text("back"), () => choose({ fault: "" }));
    return [element("div.sheet.camera", element("div.row", back, element("p.grow", words.text("scan_how"))), video)];
  });
}

function offered({ words }: App, fault: string): Promise<Offered | "scan" | "back"> {
  return ask((choose) => {
    const file = Object.assign(element("input"), { type: "file", hidden: true });
    file.addEventListener("change", async () => {
      const chosen = file.files?.[0];
      if (!chosen) return;
      if (chosen.size > LARGEST_FILE_MB * 1e6) choose({ fault: words.text("file_too_large", { mb: LARGEST_FILE_MB }) });
      else choose({ text: await chosen.text().catch(() => "") });
    });
    const pasted = Object.assign(element("textarea"), { rows: 2, spellcheck: false });
    const ways = element(
      "div.row",
      button(words.text("scan"), () => choose("scan"), true),
      button(words.text("choose_file"), () => file.click()),
      file,
    );
    const add = button(words.text("add_ticket"), () => choose({ text: pasted.value }));
    return [
      element(
        "div.sheet",
        element("h1", words.text("add_ticket")),
        fault ? faultNotice(fault) : element("p", words.text("add_ticket_how")),
        mustInstallFirst() && element("p.fault", words.text("install_first")),
        ways,
        element("label", words.text("paste"), pasted),
        element(
          "div.row",
          add,
          button(words.text("back"), () => choose("back")),
        ),
      ),
    ];
  });
}

/** Returns what to tell the adult, if tickets were added. */
export async function addTickets(app: App): Promise<string | undefined> {
  let fault = "";
  for (;;) {
    const way = await offered(app, fault);
    if (way === "back") return undefined;
    const given = way === "scan" ? await scan(app) : way;
    const [taken, said] = "text" in given ? await takeTickets(app, given.text) : [false, given.fault];
    if (taken) return said;
    fault = said;
  }
}
