// Bundle one script for the oldest browsers that Pyodide is tested on. The argument is a JSON file of further options.

import { readFileSync } from "node:fs";
import { build } from "esbuild";

const options = JSON.parse(readFileSync(process.argv[2], "utf8"));
await build({ bundle: true, minify: true, format: "esm", target: ["safari16.4", "chrome112"], ...options });
