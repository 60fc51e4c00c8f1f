// Runs pack_runtime.py inside stock Pyodide, the only Python that writes bytecode for Pyodide.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [stock, wheel, folder, job] = process.argv.slice(2);
const { modules } = JSON.parse(job);
const { loadPyodide } = await import(pathToFileURL(join(stock, "pyodide.mjs")).href);
const pyodide = await loadPyodide({ env: { PYTHONHASHSEED: "0", PYTHONNODEBUGRANGES: "1" } });
pyodide.FS.mkdir("/out");
pyodide.runPython(readFileSync(new URL("pack_runtime.py", import.meta.url), "utf8"));
if (modules) {
  pyodide.unpackArchive(new Uint8Array(readFileSync(wheel)), "zip", {
    extractDir: pyodide._api.sitePackages,
  });
  pyodide.globals.get("pack_libraries")(pyodide.toPy(modules));
} else {
  pyodide.FS.writeFile("/source.zip", readFileSync(join(folder, "source")));
  pyodide.globals.get("pack_package")();
}
for (const name of pyodide.FS.readdir("/out").filter((each) => each.endsWith(".zip"))) {
  writeFileSync(join(folder, name), pyodide.FS.readFile(`/out/${name}`));
}
