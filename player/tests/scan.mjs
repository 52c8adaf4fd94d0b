// Print what the player's scanner reads in a picture: node scan.mjs WIDTH HEIGHT < RGBA bytes

import { readFileSync } from "node:fs";
import jsQR from "jsqr";

const [width, height] = process.argv.slice(2).map(Number);
const code = jsQR(new Uint8ClampedArray(readFileSync(0)), width, height, { inversionAttempts: "dontInvert" });
process.stdout.write(code?.data ?? "");
