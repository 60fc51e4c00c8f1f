// A worker that starts Pyodide as its manual says to, with the NumPy wheel.
import { loadPyodide } from "./stock/pyodide.mjs";

self.onmessage = async ({ data: wheel }) => {
  const pyodide = await loadPyodide();
  await pyodide.loadPackage(new URL(wheel, location).href);
  postMessage({ result: pyodide.runPython("import numpy.random; numpy.__version__") });
};
