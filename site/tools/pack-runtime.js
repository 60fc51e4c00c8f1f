// Runs pack_runtime.py inside stock Pyodide, the only Python that writes bytecode for Pyodide.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [stock, wheel, source, out] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(join(stock, "pyodide.mjs")).href);
const pyodide = await loadPyodide({ env: { PYTHONHASHSEED: "0" } });
for (const archive of [wheel, source]) {
  pyodide.unpackArchive(new Uint8Array(readFileSync(archive)), "zip", {
    extractDir: pyodide._api.sitePackages,
  });
}
pyodide.runPython(readFileSync(new URL("pack_runtime.py", import.meta.url), "utf8"));
for (const name of ["stdlib.zip", "numpy.zip", "untaught.zip"]) {
  writeFileSync(join(out, name), pyodide.FS.readFile(`/tmp/${name}`));
}
