// The one interpreter that the cells share: a hidden PyScript editor, whose worker can be thrown away.
import { make } from "untaught/shell/dom.js";

const START_PATIENCE_MS = 180_000;

const CRASHED =
  "Python has crashed, perhaps on a function that calls itself without end. It has forgotten everything; the next run starts it again.";

let generation = 0;

export class Interpreter {
  /** @type {(reason: Error) => void} */
  #abort = () => {};

  /** @param {string} config PyScript's, as JSON */
  constructor(config) {
    this.script = make("script", { type: "py-editor" }, "from untaught.browser.cells import run_cell");
    for (const [name, value] of Object.entries({ setup: "", env: `cells-${generation++}`, config })) {
      this.script.setAttribute(name, value);
    }
    /** @type {Promise<never>} */
    this.stopped = new Promise((_, reject) => {
      this.#abort = reject;
    });
    const slow =
      "Python did not start. Check the connection, and that this page may use storage; then run the cell again.";
    const timer = setTimeout(() => this.stop(slow), START_PATIENCE_MS);
    const started = new Promise((resolve) => this.script.addEventListener("py-editor", resolve));
    this.ready = Promise.race([started, this.stopped]).finally(() => clearTimeout(timer));
    document.body.append(this.script);
  }

  /**
   * @param {string} code
   * @param {(output: {kind: string, text: string}) => void} show
   */
  async run(code, show) {
    await this.ready;
    const { sync } = this.script.xworker;
    // Endless recursion through C, as in a `__str__` that calls itself, ends Python without a word.
    this.script.xworker.addEventListener("error", () => this.stop(CRASHED));
    sync.write = (/** @type {string} */ line) => {
      show(line.startsWith('{"kind": ') ? JSON.parse(line) : { kind: "text", text: `${line}\n` });
    };
    sync.writeErr = (/** @type {string} */ text) => show({ kind: "error", text });
    // A JSON string is also a Python string, so long as it has no escaped surrogates; valid text has none.
    await Promise.race([sync.runAsync(`run_cell(${JSON.stringify(code)})`), this.stopped]);
  }

  /** @param {string} reason */
  stop(reason) {
    this.script.xworker?.terminate();
    this.script.remove();
    this.#abort(new Error(reason));
  }
}
