// The page's end of a Python worker: requests in order, and a plain message for every way it can fail.

const STALL_MS = 20_000; // with no bytes arriving
const SILENCE_MS = 60_000; // with no answer from a started Python

/** @typedef {{worker: string, files: Record<string, {url: string, bytes: number}>}} Runtime */

export class Fault extends Error {
  /** @param {string} message */
  constructor(message, canRetry = true) {
    super(message);
    this.canRetry = canRetry;
  }
}

// The smallest module that uses a SIMD instruction.
const SIMD_PROBE = [
  0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 8, 1, 6, 0, 65, 0, 253, 15, 11,
];

export function checkBrowser() {
  if (location.protocol === "file:") {
    throw new Fault(
      "This page was opened as a file (file://), and browsers do not let Python load that way. Serve the folder instead, for example with “python3 -m http.server”.",
      false,
    );
  }
  if (!globalThis.WebAssembly?.validate(new Uint8Array(SIMD_PROBE)) || !globalThis.DecompressionStream) {
    throw new Fault(
      "Training needs WebAssembly, which this browser lacks or has switched off. Try a current Chrome, Firefox or Safari. The article can still be read.",
      false,
    );
  }
}

/** @param {string} url */
function spawn(url) {
  // A sandboxed frame has no origin to load a worker from, but it may start one from a data URL.
  const source =
    origin === "null" ? `data:text/javascript,${encodeURIComponent(`import ${JSON.stringify(url)}`)}` : url;
  return new Worker(source, { type: "module" });
}

export class Python {
  /** @type {{resolve: (reply: any) => void, reject: (fault: Fault) => void}[]} */
  #waiting = [];
  /** @type {Fault | undefined} */
  #fault;
  #watchdog = 0;
  #started = false;
  /** The size of Python's memory, in bytes. */
  memory = 0;

  /**
   * @param {Runtime} runtime with absolute URLs
   * @param {{onProgress?: (loaded: number, total: number) => void, onFault?: (fault: Fault) => void, afresh?: boolean}} options
   */
  constructor(runtime, { onProgress, onFault, afresh }) {
    checkBrowser();
    const total = Object.values(runtime.files).reduce((sum, file) => sum + file.bytes, 0);
    this.onFault = onFault;
    this.worker = spawn(runtime.worker);
    this.worker.onerror = (event) => {
      event.preventDefault();
      this.#fail(
        this.#started
          ? "Python stopped unexpectedly."
          : "Python could not be downloaded. Check the connection.",
      );
    };
    this.worker.onmessage = ({ data }) => {
      if (data.failed === "download")
        return this.#fail(`Python could not be downloaded (${data.detail}). Check the connection.`);
      if (data.failed) return this.#fail(`Python stopped unexpectedly (${data.detail}).`);
      if (data.reply === undefined) {
        onProgress?.(data.loaded, total);
        return this.#watch(data.loaded < total ? STALL_MS : SILENCE_MS);
      }
      this.#started = true;
      this.memory = data.memory;
      this.#waiting.shift()?.resolve(JSON.parse(data.reply));
      this.#watch(SILENCE_MS);
    };
    onProgress?.(0, total);
    // File names come from their content, so a cached copy is always right, unless it is a cached failure.
    this.ready = this.#post({ files: runtime.files, cache: afresh ? "reload" : "force-cache" });
    this.#watch(STALL_MS);
  }

  /**
   * @param {object} request
   * @param {number} [patience] how long it may take, in milliseconds
   */
  ask(request, patience = SILENCE_MS) {
    const reply = this.#post({ request: JSON.stringify(request) });
    this.#watch(patience);
    return reply;
  }

  close() {
    this.onFault = undefined;
    this.#fail("Python was stopped.");
  }

  /**
   * @param {object} message
   * @returns {Promise<any>}
   */
  #post(message) {
    if (this.#fault) return Promise.reject(this.#fault);
    this.worker.postMessage(message);
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  /** @param {number} patience */
  #watch(patience) {
    clearTimeout(this.#watchdog);
    if (!this.#waiting.length) return;
    this.#watchdog = setTimeout(() => {
      // Browsers freeze hidden tabs, workers included; silence there proves nothing.
      if (document.hidden) this.#watch(patience);
      else
        this.#fail(
          this.#started
            ? "Python stopped answering."
            : "The download of Python has stalled. Check the connection.",
        );
    }, patience);
  }

  /** @param {string} message */
  #fail(message) {
    if (this.#fault) return;
    this.#fault = new Fault(message);
    clearTimeout(this.#watchdog);
    this.worker.terminate();
    for (const { reject } of this.#waiting.splice(0)) reject(this.#fault);
    this.onFault?.(this.#fault);
  }
}
