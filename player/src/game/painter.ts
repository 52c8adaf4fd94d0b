/** Draw a frame ahead of time, so that showing it is only a swap of two bitmaps. */

import { backdrop, keyOf, penFor, pictureOf } from "./pictures";
import { type Frame, HEIGHT, type Item, WIDTH } from "./requests";
import type { Display } from "./stage";

/** More pixels than this cost a cheap tablet its frames, and show nothing more of this art. */
const MOST_PIXELS_HIGH = 1536;
const PATCH_UNITS = 64;

/** The screen at one size, with the pictures that were made for that size. */
class Sheet {
  readonly scale: number;
  private readonly canvas: OffscreenCanvas;
  private readonly pen: OffscreenCanvasRenderingContext2D;
  private readonly pictures = new Map<string, ImageBitmap>();
  private readonly paintedAhead = new Map<string, ImageBitmap>();

  constructor(
    readonly width: number,
    readonly height: number,
  ) {
    this.scale = Math.min(width / WIDTH, height / HEIGHT);
    this.canvas = new OffscreenCanvas(width, height);
    this.pen = penFor(this.canvas, { alpha: false });
  }

  async load(frames: Frame[]): Promise<void> {
    const missing = new Map<string, () => Promise<ImageBitmap>>();
    for (const frame of frames) {
      missing.set(frame.backdrop, () => backdrop(frame.backdrop, this.width, this.height));
      for (const item of frame.items) missing.set(keyOf(item), () => pictureOf(item, this.scale));
    }
    const making = [...missing].filter(([key]) => !this.pictures.has(key));
    await Promise.all(making.map(async ([key, make]) => this.pictures.set(key, await make())));
  }

  /** In place of any that were painted ahead before. */
  paintAhead(frames: Frame[]): void {
    for (const bitmap of this.paintedAhead.values()) bitmap.close();
    this.paintedAhead.clear();
    for (const frame of frames) this.paintedAhead.set(JSON.stringify(frame), this.take(frame));
  }

  /** The frame as it was painted ahead, or else painted now. Showing a bitmap uses it up. */
  take(frame: Frame): ImageBitmap {
    const key = JSON.stringify(frame);
    const bitmap = this.paintedAhead.get(key) ?? this.paint(frame);
    this.paintedAhead.delete(key);
    return bitmap;
  }

  paint(frame: Frame): ImageBitmap {
    const pen = this.pen;
    pen.drawImage(this.picture(frame.backdrop), 0, 0);
    for (const item of frame.items) this.paintItem(item);
    pen.resetTransform();
    pen.globalAlpha = 1;
    if (frame.patch !== null) {
      const side = Math.max(PATCH_UNITS, Math.round(PATCH_UNITS * this.scale));
      pen.fillStyle = frame.patch ? "white" : "black";
      pen.fillRect(0, 0, side, side);
    }
    return this.canvas.transferToImageBitmap();
  }

  close(): void {
    this.paintAhead([]);
    for (const picture of this.pictures.values()) picture.close();
    this.pictures.clear();
    this.canvas.width = 0; // Safari frees a canvas only when it is emptied
  }

  private paintItem(item: Item): void {
    const picture = this.picture(keyOf(item));
    const x = Math.round(this.width / 2 + (item.x - WIDTH / 2) * this.scale);
    const y = Math.round(this.height / 2 + (item.y - HEIGHT / 2) * this.scale);
    this.pen.setTransform(1, 0, 0, 1, x, y);
    if (item.kind === "sprite") {
      this.pen.rotate((item.angle * Math.PI) / 180);
      this.pen.scale(item.mirror ? -item.zoom : item.zoom, item.zoom);
    }
    this.pen.globalAlpha = item.kind === "label" ? 1 : Math.min(Math.max(item.opacity, 0), 1);
    this.pen.drawImage(picture, -Math.floor(picture.width / 2), -Math.floor(picture.height / 2));
  }

  private picture(key: string): ImageBitmap {
    const picture = this.pictures.get(key);
    if (!picture) throw new Error(`The picture "${key}" was not loaded.`);
    return picture;
  }
}

export class Painter implements Display {
  private readonly shown: ImageBitmapRenderingContext;
  private sheet: Sheet | undefined;
  private drawn: { frame: Frame; bitmap: ImageBitmap } | undefined;
  private onScreen: { frame: Frame; width: number; height: number } | undefined;
  /** A resize must not take the sheet away from a drawing that is under way, so they take turns. */
  private turn: Promise<unknown> = Promise.resolve();

  constructor(private readonly canvas: HTMLCanvasElement) {
    const shown = canvas.getContext("bitmaprenderer");
    if (!shown) throw new Error("This browser cannot show the game.");
    this.shown = shown;
  }

  /** In pixels. */
  get size(): [width: number, height: number] {
    const { clientWidth, clientHeight } = this.canvas;
    const ratio = Math.min(devicePixelRatio, MOST_PIXELS_HIGH / Math.min(clientWidth, clientHeight));
    return [Math.max(1, Math.round(clientWidth * ratio)), Math.max(1, Math.round(clientHeight * ratio))];
  }

  load(frames: Frame[], urgent: Frame[]): Promise<void> {
    return this.inTurn(async (sheet) => {
      await sheet.load(frames);
      sheet.paintAhead(urgent);
    });
  }

  draw(frame: Frame): Promise<void> {
    return this.inTurn(async (sheet) => {
      await sheet.load([frame]);
      this.drawn?.bitmap.close();
      this.drawn = { frame, bitmap: sheet.take(frame) };
    });
  }

  show(): void {
    if (this.drawn) this.put(this.drawn.frame, this.drawn.bitmap);
    this.drawn = undefined;
  }

  /** Paint what is on screen again, at the screen's new size. */
  refit(): Promise<void> {
    return this.inTurn(async (sheet) => {
      const frame = this.onScreen?.frame;
      if (!frame) return;
      await sheet.load([frame]);
      if (frame === this.onScreen?.frame) this.put(frame, sheet.paint(frame));
    });
  }

  /** From a point on the page. Until it is refitted, a picture of another size is scaled to fit and centred. */
  toUnits(clientX: number, clientY: number): { x: number; y: number } {
    const box = this.canvas.getBoundingClientRect();
    const { width, height } = this.onScreen ?? box;
    const unit = Math.min(box.width / width, box.height / height) * Math.min(width / WIDTH, height / HEIGHT);
    return {
      x: WIDTH / 2 + (clientX - box.left - box.width / 2) / unit,
      y: HEIGHT / 2 + (clientY - box.top - box.height / 2) / unit,
    };
  }

  async close(): Promise<void> {
    this.onScreen = undefined;
    await this.turn;
    this.drawn?.bitmap.close();
    this.shown.transferFromImageBitmap(null);
    this.sheet?.close();
  }

  private put(frame: Frame, bitmap: ImageBitmap): void {
    const { width, height } = bitmap;
    if (this.canvas.width !== width || this.canvas.height !== height) Object.assign(this.canvas, { width, height });
    this.onScreen = { frame, width, height };
    this.shown.transferFromImageBitmap(bitmap);
  }

  private inTurn(work: (sheet: Sheet) => Promise<void>): Promise<void> {
    const done = this.turn.then(() => {
      const [width, height] = this.size;
      if (this.sheet?.width !== width || this.sheet.height !== height) {
        this.sheet?.close();
        this.sheet = new Sheet(width, height);
      }
      return work(this.sheet);
    });
    this.turn = done.catch(() => {});
    return done;
  }
}
