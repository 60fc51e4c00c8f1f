// Runs a Python script on the cut-down runtime. The one argument is JSON: see publish/pyodide.py.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { boot } from "../js/runtime/boot.js";

const { stock, archives, scratch, mounts, script, args } = JSON.parse(process.argv[2]);
const load = (name) => import(pathToFileURL(join(stock, name)).href);
const read = (path) => new Uint8Array(readFileSync(path)).buffer;
const parts = Object.fromEntries(Object.entries(archives).map(([role, path]) => [role, read(path)]));

const { loadPyodide } = await load("pyodide.mjs");
const pyodide = await boot(loadPyodide, (await load("pyodide.asm.mjs")).default, parts, {
  indexURL: scratch,
});
for (const [inside, outside] of Object.entries(mounts)) pyodide.mountNodeFS(inside, outside);
pyodide.pyimport("sys").argv = pyodide.toPy([script, ...args]);
try {
  pyodide.runPython(readFileSync(script, "utf8"), { filename: script });
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
