/** Speech and sounds, through Web Audio. */

import type { Sound } from "./stage";

/** Decoded speech takes about 0.5 MB a line. More than a trial can need are kept, and the rest are decoded again. */
const CLIPS_KEPT = 40;

function fromBase64(text: string): ArrayBuffer {
  return Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0)).buffer;
}

export class Speaker implements Sound {
  private context: AudioContext | undefined;
  private readonly clips = new Map<string, AudioBuffer>();
  private readonly recorded = new Map<string, string>();
  private readonly playing = new Set<AudioBufferSourceNode>();
  private speech: AudioBufferSourceNode | undefined;
  private hasRun = false;

  /** A browser allows sound only from the end of a tap, and takes it away again when the screen is locked. */
  constructor() {
    for (const type of ["pointerup", "touchend", "keydown"]) addEventListener(type, () => this.wake(), true);
  }

  /** After a short wait for a device that is still starting. */
  async works(): Promise<boolean> {
    if (!this.context) return false;
    await Promise.race([this.context.resume().catch(() => {}), new Promise((resolve) => setTimeout(resolve, 1000))]);
    this.hasRun = this.context.state === "running";
    return this.hasRun;
  }

  /** Makes a recording from this device's storage known by that address. `mp3` is in Base64. */
  learn(clip: string, mp3: string): void {
    if (this.recorded.get(clip) !== mp3) this.clips.delete(clip); // it has been recorded again
    this.recorded.set(clip, mp3);
  }

  /** A clip that cannot be decoded is left out, and `speak` then says so. */
  async load(clips: string[]): Promise<void> {
    await Promise.all(
      [...new Set(clips)].map(async (clip) => {
        const decoded = this.clips.get(clip) ?? (await this.decoded(clip).catch(() => undefined));
        this.clips.delete(clip); // so that the newest are last
        if (decoded) this.clips.set(clip, decoded);
      }),
    );
    for (const clip of [...this.clips.keys()].slice(0, -CLIPS_KEPT)) this.clips.delete(clip);
  }

  speak(clip: string): boolean {
    this.speech?.stop();
    this.speech = this.start(clip, 0);
    return this.speech !== undefined && this.hasRun;
  }

  mix(sounds: { after_ms: number; clip: string }[]): void {
    for (const sound of sounds) this.start(sound.clip, sound.after_ms);
  }

  hush(): void {
    for (const source of this.playing) source.stop();
  }

  private wake(): void {
    // Otherwise an iPad's silent mode mutes the game.
    const session = (navigator as { audioSession?: { type: string } }).audioSession;
    if (session) session.type = "playback";
    this.context ??= new AudioContext();
    if (this.context.state !== "running") this.context.resume().catch(() => {});
  }

  private async decoded(clip: string): Promise<AudioBuffer | undefined> {
    const mp3 = this.recorded.get(clip);
    const bytes = mp3 === undefined ? await (await fetch(clip)).arrayBuffer() : fromBase64(mp3);
    return this.context?.decodeAudioData(bytes);
  }

  private start(clip: string, afterMs: number): AudioBufferSourceNode | undefined {
    const buffer = this.clips.get(clip);
    if (!this.context || !buffer) return undefined;
    const source = new AudioBufferSourceNode(this.context, { buffer });
    source.connect(this.context.destination);
    source.onended = () => this.playing.delete(source);
    this.playing.add(source);
    source.start(this.context.currentTime + afterMs / 1000);
    return source;
  }
}
