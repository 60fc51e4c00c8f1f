// Runs Python scripts on the cut-down runtime. Each line of input is one, in JSON: see publish/pyodide.py.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { boot } from "../js/runtime/boot.js";

const read = (path) => new Uint8Array(readFileSync(path)).buffer;

async function start({ stock, archives, scratch, mounts, file, args }) {
  const load = (name) => import(pathToFileURL(join(stock, name)).href);
  const parts = Object.fromEntries(Object.entries(archives).map(([role, path]) => [role, read(path)]));
  const { loadPyodide } = await load("pyodide.mjs");
  const pyodide = await boot(loadPyodide, (await load("pyodide.asm.mjs")).default, parts, {
    indexURL: scratch,
    stdin: () => null,
  });
  for (const [inside, outside] of Object.entries(mounts)) pyodide.mountNodeFS(inside, outside);
  pyodide.pyimport("sys").argv = pyodide.toPy([file, ...args]);
  return pyodide;
}

for await (const line of createInterface({ input: process.stdin })) {
  const script = JSON.parse(line);
  try {
    const pyodide = await start(script);
    globalThis.firstPython ??= pyodide; // compiled code lasts only as long as something uses it
    pyodide.runPython(readFileSync(script.file, "utf8"), { filename: script.file });
    console.log("\n\0succeeded");
  } catch (error) {
    console.log(`${error.message}\n\0failed`);
  }
}
