// Record a language line by line. The focus is on a line's Record button, so Space starts and stops a take.
import { samplesOf, startTake } from "./microphone.js";

const { rate, longestS } = document.querySelector("#lines").dataset;
const token = document.querySelector("[name=csrf_token]").value;
const lines = [...document.querySelectorAll(".line")].filter((line) => line.querySelector(".record"));
const STANDING = { own: "✓ Recorded", shipped: "Built-in voice", none: "No voice yet" };
const speaker = new Audio();
let busy = null; // from pressing Record until the take is saved: its line and, while it is being spoken, how to end it

function needsRecording(line) {
  return line.dataset.voice === "none" || "outdated" in line.dataset;
}

function showLine(line) {
  line.classList.remove("speaking");
  line.querySelector(".standing").textContent = "outdated" in line.dataset ? "Words changed" : STANDING[line.dataset.voice];
  line.querySelector(".record").textContent = line.dataset.voice === "own" ? "Record again" : "Record";
}

function showCounts() {
  const left = (within) => document.querySelectorAll(`${within} .line[data-voice=none]`).length;
  const [all, forTraining] = [left(""), left("[data-for-training]")];
  document.querySelector("#left").textContent = all
    ? `Lines left: ${all}. For training alone on a tablet: ${forTraining}.`
    : "Every line has a voice.";
  for (const group of document.querySelectorAll(".line-group")) {
    const count = group.querySelectorAll(".line[data-voice=none]").length;
    group.querySelector("h2 .hint").textContent = count ? `${count} left` : "done";
  }
  document.querySelector("#voice-file").hidden = !document.querySelector(".line[data-voice=own]");
}

function showFault(line, message) {
  line.querySelector(".fault").textContent = message;
}

function goTo(line, block = "center") {
  line?.querySelector(".record").focus({ preventScroll: true });
  line?.scrollIntoView({ block });
}

// After the last line that has no voice, somebody who is replacing a whole voice just goes on down the page.
function lineAfter(line) {
  const later = lines.slice(lines.indexOf(line) + 1);
  return later.find(needsRecording) ?? later[0];
}

function hear(line) {
  if (busy || line.dataset.voice === "none") return;
  speaker.src = `${line.dataset.clip}?at=${Date.now()}`; // the browser would play an earlier take of the same address
  speaker.play().catch((error) => {
    if (error.name !== "AbortError") showFault(line, "This recording cannot be played. Record it again.");
  });
}

async function send(line, method, body) {
  const headers = { "X-CSRFToken": token, "Content-Type": "application/octet-stream" };
  const response = await fetch(line.dataset.clip, { method, headers, body, redirect: "manual" }).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (!answer) throw new Error("That was not saved. Reload this page, type the PIN if it asks, and try again.");
  if (answer.fault) throw new Error(answer.fault);
  line.dataset.voice = answer.voice;
  delete line.dataset.outdated;
  showCounts();
}

// Resolves with what was recorded, or with nothing if the take was thrown away.
async function spoken(line) {
  const take = await startTake();
  let isWanted = true;
  busy.stop = take.stop;
  busy.discard = () => {
    isWanted = false;
    take.stop();
  };
  const tooLong = setTimeout(take.stop, (Number(longestS) + 1) * 1000); // the console then refuses it
  line.classList.add("speaking");
  line.querySelector(".standing").textContent = "● Speak now";
  line.querySelector(".record").textContent = "Stop";
  const recorded = await take.ended;
  clearTimeout(tooLong);
  busy = { line };
  return isWanted ? recorded : null;
}

// Returns whether a take was saved.
async function record(line) {
  busy = { line };
  speaker.pause();
  showFault(line, "");
  line.querySelector(".standing").textContent = "Wait…";
  try {
    const recorded = await spoken(line);
    if (!recorded) return false;
    line.querySelector(".standing").textContent = "Saving…";
    await send(line, "PUT", await samplesOf(recorded, Number(rate)));
    return true;
  } catch (error) {
    showFault(line, error.message);
    return false;
  } finally {
    busy = null;
    showLine(line);
  }
}

async function startOrStop(line) {
  if (busy) return busy.stop?.();
  goTo(line, "nearest"); // Safari does not focus a button that is clicked, and the line may be out of sight
  if (!(await record(line))) return;
  if (document.querySelector("#play-back").checked) hear(line);
  goTo(lineAfter(line));
}

async function remove(line) {
  if (busy) return;
  showFault(line, "");
  await send(line, "DELETE").catch((error) => showFault(line, error.message));
  showLine(line);
  line.querySelector(".record").focus();
}

for (const [place, line] of lines.entries()) {
  showLine(line);
  line.querySelector(".record").addEventListener("click", () => startOrStop(line));
  line.querySelector(".hear").addEventListener("click", () => hear(line));
  line.querySelector(".remove").addEventListener("click", () => remove(line));
  line.addEventListener("keydown", (event) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key.toLowerCase() === "h") hear(line);
    if (step) event.preventDefault();
    if (step && !busy) goTo(lines[place + step]);
  });
}
addEventListener("keydown", (event) => event.key === "Escape" && busy?.discard?.());
showCounts();
// The page stays at its top, so that what it says there is read.
const first = lines.find((line) => "outdated" in line.dataset) ?? lines.find(needsRecording) ?? lines[0];
first?.querySelector(".record").focus({ preventScroll: true });
