// The dice step in our own Python, on the cut-down runtime: with the kernels, or with NumPy alone.
import { loadPyodide } from "pyodide";
import { boot } from "../../../site/js/runtime/boot.js";
import { unpacked } from "../../../site/js/runtime/unpack.js";

export async function start({ seed, kernels, runtime }) {
  const { glue, ...archives } = runtime.files;
  const parts = unpacked(archives, async ({ url }) => (await fetch(url)).body);
  const pyodide = await boot(loadPyodide, (await import(glue.url)).default, parts);
  pyodide.runPython(await (await fetch("untaught_engine.py")).text());
  const engine = pyodide.globals.get("Engine")(seed, kernels);
  return { gradients: () => engine.gradients(), step: () => engine.step() };
}
