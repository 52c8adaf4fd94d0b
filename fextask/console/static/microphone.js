// One take from the microphone, as plain samples. The console trims and levels it: see files/takes.py.
const REMEDIES = {
  NotAllowedError: "The microphone is not allowed. Click the symbol to the left of this page's address, and allow it. " +
    "If that does not help, allow this browser to use the microphone in your computer's privacy settings.",
  NotFoundError: "No microphone was found. Plug one in, or a headset, and press Record again.",
};
const OTHERWISE = "The microphone could not be started. Close any other program that uses it, and press Record again.";
const KEPT_OPEN_MS = 60000; // opening it takes a moment, so it stays open from one line to the next
let stream = null;
let closing;

async function open() {
  clearTimeout(closing);
  if (stream?.active) return;
  try {
    // The browser's own levelling would change the loudness within a line.
    stream = await navigator.mediaDevices.getUserMedia({ audio: { autoGainControl: false, echoCancellation: false } });
  } catch (error) {
    throw new Error(REMEDIES[error.name] ?? OTHERWISE);
  }
}

// Resolves once it is recording. The take's `ended` gives what was recorded, after `stop` or if the microphone goes.
export async function startTake() {
  await open();
  const recorder = new MediaRecorder(stream, { audioBitsPerSecond: 128000 });
  const ended = new Promise((resolve) => recorder.addEventListener("dataavailable", ({ data }) => resolve(data)));
  ended.then(() => (closing = setTimeout(() => stream.getTracks().forEach((track) => track.stop()), KEPT_OPEN_MS)));
  recorder.start();
  return { ended, stop: () => recorder.stop() };
}

// One channel at that rate. A take that is too short to decode has no samples.
export async function samplesOf(recorded, rate) {
  const context = new OfflineAudioContext(1, 1, rate);
  const sound = await context.decodeAudioData(await recorded.arrayBuffer()).catch(() => null);
  const samples = new Float32Array(sound?.length ?? 0);
  for (let channel = 0; channel < sound?.numberOfChannels; channel += 1) {
    sound.getChannelData(channel).forEach((value, place) => (samples[place] += value / sound.numberOfChannels));
  }
  return samples;
}
