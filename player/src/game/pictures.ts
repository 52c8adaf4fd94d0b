/** Turn art, text and panels into bitmaps at the screen's own size, once each. It follows stages/window/raster.py. */

import { svgOf } from "../shipped";
import type { Item, Label, Panel } from "./requests";

const INK = "#33234a";
const LINE_HEIGHT = 1.2;
const SMALLEST_TEXT_PX = 6;

type Pen = OffscreenCanvasRenderingContext2D;

export function penFor(canvas: OffscreenCanvas, options?: CanvasRenderingContext2DSettings): Pen {
  const pen = canvas.getContext("2d", options);
  if (!pen) throw new Error("This device has no memory left for pictures.");
  return pen;
}

function bitmap(width: number, height: number, paint: (pen: Pen) => void): ImageBitmap {
  const canvas = new OffscreenCanvas(Math.max(1, Math.round(width)), Math.max(1, Math.round(height)));
  paint(penFor(canvas));
  return canvas.transferToImageBitmap();
}

async function drawing(art: string, width: number): Promise<HTMLImageElement> {
  const svg = svgOf(art);
  const box = /viewBox="([^"]+)"/.exec(svg)?.[1]?.split(" ").map(Number) ?? [];
  const height = Math.max(1, Math.round((width * (box[3] ?? 1)) / (box[2] ?? 1)));
  const sized = svg.replace("<svg", `<svg width="${width}" height="${height}"`);
  const image = new Image(width, height);
  image.src = URL.createObjectURL(new Blob([sized], { type: "image/svg+xml" }));
  try {
    await new Promise((resolve, reject) => {
      image.onload = resolve;
      image.onerror = () => reject(new Error(`The picture "${art}" cannot be drawn.`));
    });
  } finally {
    URL.revokeObjectURL(image.src);
  }
  return image;
}

async function sprite(art: string, width: number): Promise<ImageBitmap> {
  const image = await drawing(art, Math.max(1, Math.round(width)));
  return bitmap(image.width, image.height, (pen) => pen.drawImage(image, 0, 0));
}

/** Cropped to cover the screen. */
export async function backdrop(art: string, width: number, height: number): Promise<ImageBitmap> {
  const image = await drawing(art, Math.max(width, Math.ceil((height * 16) / 9)));
  const [left, top] = [Math.floor((width - image.width) / 2), Math.floor((height - image.height) / 2)];
  return bitmap(width, height, (pen) => pen.drawImage(image, left, top));
}

function panel(item: Panel, scale: number): ImageBitmap {
  const [width, height, line] = [item.width * scale, item.height * scale, 2 * scale];
  return bitmap(width, height, (pen) => {
    const radius = Math.min(18, item.height / 3, item.width / 3) * scale;
    Object.assign(pen, { fillStyle: item.colour, strokeStyle: INK, lineWidth: line });
    pen.roundRect(line / 2, line / 2, width - line, height - line, radius);
    pen.fill();
    pen.stroke();
  });
}

function wrapped(pen: Pen, text: string, width: number): string[] {
  // Scripts that are written without spaces may break between any two characters.
  const spaced = text.includes(" ") || text.length <= 24;
  const space = spaced ? " " : "";
  const lines: string[] = [];
  for (const word of spaced ? text.split(/\s+/) : [...text]) {
    const longer = `${lines.at(-1)}${space}${word}`;
    if (lines.length && pen.measureText(longer).width <= width) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}

/** In the largest type, up to the label's own size, in which the text fits its box. */
function label(item: Label, scale: number): ImageBitmap {
  const [width, height] = [item.width * scale, item.height * scale];
  return bitmap(width, height, (pen) => {
    for (let size = Math.round(item.size * scale); ; size -= 1) {
      pen.font = `${size}px system-ui, sans-serif`;
      const lines = wrapped(pen, item.text, width);
      const narrowEnough = lines.every((line) => pen.measureText(line).width <= width);
      if (size > SMALLEST_TEXT_PX && !(narrowEnough && lines.length * size * LINE_HEIGHT <= height + 1)) continue;
      Object.assign(pen, { fillStyle: item.colour, textAlign: "center", textBaseline: "middle" });
      for (const [n, line] of lines.entries()) {
        pen.fillText(line, width / 2, height / 2 + (n - (lines.length - 1) / 2) * size * LINE_HEIGHT);
      }
      return;
    }
  });
}

/** Items with the same key look the same, wherever they are put. */
export function keyOf(item: Item): string {
  if (item.kind === "sprite") return `${item.art} ${item.width}`;
  const box = `${item.kind} ${item.width} ${item.height} ${item.colour}`;
  return item.kind === "label" ? `${box} ${item.size} ${item.text}` : box;
}

export async function pictureOf(item: Item, scale: number): Promise<ImageBitmap> {
  if (item.kind === "sprite") return sprite(item.art, item.width * scale);
  return item.kind === "label" ? label(item, scale) : panel(item, scale);
}
