// Starts the cut-down Python from its archives. The worker and the tests under Node both use this.

const PLACE = "https://runtime.invalid/";
const PACKAGES = "/lib/python3.14/site-packages";
const ZIP_ENTRY = 0x04034b50;

/**
 * Installs an uncompressed zip archive, many times faster than Python's zipfile would.
 * @param {ArrayBuffer} archive
 * @param {{mkdirTree: Function, writeFile: Function}} files
 */
function unzip(archive, files) {
  const [view, folders] = [new DataView(archive), new Set()];
  for (let entry = 0; view.getUint32(entry, true) === ZIP_ENTRY; ) {
    const name = new Uint8Array(archive, entry + 30, view.getUint16(entry + 26, true));
    const start = name.byteOffset + name.length + view.getUint16(entry + 28, true);
    const content = new Uint8Array(archive, start, view.getUint32(entry + 18, true));
    const path = `${PACKAGES}/${new TextDecoder().decode(name)}`;
    const folder = path.slice(0, path.lastIndexOf("/"));
    if (!folders.has(folder)) files.mkdirTree(folder);
    folders.add(folder);
    files.writeFile(path, content, { canOwn: true });
    entry = start + content.length;
  }
}

/**
 * @param {Function} loadPyodide
 * @param {Function} createPyodideModule
 * @param {Record<string, Promise<ArrayBuffer>>} parts unpacked: interpreter, stdlib, numpy, untaught, and perhaps a guest's article
 * @param {object} [where] how Pyodide finds the interpreter and standard library, if not through `parts`
 */
export async function boot(loadPyodide, createPyodideModule, parts, where) {
  // Pyodide insists on fetching these two itself, and hangs if a host mislabels them. Answer from memory.
  const [network, streaming] = [globalThis.fetch, WebAssembly.instantiateStreaming];
  globalThis.fetch = async (url, options) => {
    if (!String(url).startsWith(PLACE)) return network(url, options);
    return new Response(String(url).endsWith(".wasm") ? null : await parts.stdlib);
  };
  WebAssembly.instantiateStreaming = async (_, imports) =>
    WebAssembly.instantiate(await parts.interpreter, imports);
  const pyodide = await loadPyodide({
    createPyodideModule,
    indexURL: PLACE,
    lockFileContents: { info: { abi_version: "2026_0" }, packages: {} },
    env: { PYTHONHASHSEED: "0" },
    ...where,
  });
  [globalThis.fetch, WebAssembly.instantiateStreaming] = [network, streaming];
  pyodide.pyimport("gc").enable(); // it was off while Python started
  for (const archive of [parts.numpy, parts.untaught, parts.guest])
    if (archive) unzip(await archive, pyodide.FS);
  return pyodide;
}
