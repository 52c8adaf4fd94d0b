// Compile Python ahead of time, with the very Python that will run it. Otherwise a tablet compiles it at every start.
//
//   node compile.mjs SOURCES OUT
//
// SOURCES is a folder of packages. OUT gets python.zip, and a python_stdlib.zip in which all that they import is compiled.

import { readFileSync } from "node:fs";
import { loadPyodide } from "pyodide";

const [sources, out] = process.argv.slice(2);
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/sources", sources);
pyodide.mountNodeFS("/out", out);
pyodide.runPython(readFileSync(new URL("compile_in_pyodide.py", import.meta.url), "utf8"));
