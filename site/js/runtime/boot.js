// Starts the cut-down Python from its four archives. The worker and the tests under Node both use this.

const PLACE = "https://runtime.invalid/";

/**
 * @param {Function} loadPyodide
 * @param {Function} createPyodideModule
 * @param {Record<string, Promise<ArrayBuffer>>} parts unpacked: interpreter, stdlib, numpy and untaught
 * @param {object} [where] how Pyodide finds the interpreter and standard library, if not through `parts`
 */
export async function boot(loadPyodide, createPyodideModule, parts, where) {
  // Pyodide insists on fetching these two itself, and hangs if a host mislabels them. Answer from memory.
  const network = globalThis.fetch;
  globalThis.fetch = async (url, options) => {
    if (!String(url).startsWith(PLACE)) return network(url, options);
    const part = String(url).endsWith(".wasm") ? parts.interpreter : parts.stdlib;
    return new Response(await part, { headers: { "Content-Type": "application/wasm" } });
  };
  const pyodide = await loadPyodide({
    createPyodideModule,
    indexURL: PLACE,
    lockFileContents: { info: { abi_version: "2026_0" }, packages: {} },
    env: { PYTHONHASHSEED: "0" },
    ...where,
  });
  globalThis.fetch = network;
  for (const archive of [parts.numpy, parts.untaught]) {
    pyodide.unpackArchive(await archive, "zip", { extractDir: "/lib/python3.14/site-packages" });
  }
  return pyodide;
}
