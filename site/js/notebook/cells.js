// The Python page. PyScript supplies the editors; running goes through here, so that output stays text.
import { checkBrowser } from "../runtime/client.js";
import { find, findAll, make, part, say } from "../shell/dom.js";
import { Interpreter } from "./interpreter.js";

const STOPPED = "Stopped. Python has forgotten everything; the next run starts it again.";
// The editor's own orange is too pale to read. The class name is generated, and fixed by the pinned PyScript.
const DARKER_F_STRINGS = ".cm-line .ͼf { color: #a33000 }";

const cells = findAll(document, "[data-cell]");
/** @type {Interpreter | undefined} */
let interpreter;
/** @type {Set<HTMLElement>} the cells that this interpreter has run */
const done = new Set();
let running = false;
let config = "";

/**
 * @param {HTMLElement} cell
 * @param {{kind: string, text: string}} output
 */
function show(cell, { kind, text }) {
  const output = part(cell, "output");
  if (kind === "picture") {
    output.append(
      make("img", {
        src: `data:image/svg+xml,${encodeURIComponent(text)}`,
        alt: "The plot that this cell drew",
      }),
    );
  } else if (output.lastChild?.className === kind) output.lastChild.append(text);
  else output.append(make("pre", { className: kind }, text));
  if (kind === "error") cell.dataset.cell = "failed";
}

/** @param {HTMLElement} cell */
async function runOne(cell) {
  part(cell, "output").replaceChildren();
  cell.dataset.cell = "running";
  try {
    say(part(cell, "status"), interpreter ? "Running…" : "Loading Python and the whole of NumPy…");
    interpreter ??= new Interpreter(config);
    await interpreter.ready;
    say(part(cell, "status"), "Running…");
    await interpreter.run(find(cell, "script").code, (output) => show(cell, output));
    done.add(cell);
  } catch (error) {
    interpreter = undefined;
    done.clear();
    show(cell, { kind: "error", text: /** @type {Error} */ (error).message });
  }
  if (cell.dataset.cell === "running") cell.dataset.cell = "done";
  say(part(cell, "status"), "");
}

/** @param {boolean} busy */
function setRunning(busy) {
  running = busy;
  for (const cell of cells) {
    part(cell, "run").ariaDisabled = String(busy);
    part(cell, "stop").disabled = !busy;
  }
}

/**
 * Run a cell, after the first one if this interpreter has not seen it: the others build on that.
 * @param {HTMLElement} cell
 */
async function run(cell) {
  if (running) return;
  setRunning(true);
  if (cell !== cells[0] && !done.has(cells[0])) {
    say(part(cell, "status"), "Running the first cell first…");
    await runOne(cells[0]);
    say(part(cell, "status"), "");
  }
  if (cell === cells[0] || interpreter) await runOne(cell);
  setRunning(false);
}

/** @param {HTMLElement} cell */
function wire(cell) {
  const script = find(cell, "script");
  script.handleEvent = () => {
    run(cell);
    return false;
  };
  const editor = find(cell, ".py-editor-input > div").shadowRoot;
  find(editor, ".cm-content").ariaLabel = `Python code, cell ${cells.indexOf(cell) + 1}`;
  find(editor, ".cm-scroller").tabIndex = 0;
  find(cell, ".py-editor-input").removeAttribute("aria-label");
  editor.append(make("style", {}, DARKER_F_STRINGS));
  editor.activeElement?.blur();
  part(cell, "listing").remove();
  part(cell, "run").onclick = () => run(cell);
  part(cell, "run").disabled = false;
  part(cell, "stop").onclick = () => interpreter?.stop(STOPPED);
  cell.dataset.cell = "ready";
}

async function start() {
  for (const cell of cells) find(cell, "script").addEventListener("py-editor", () => wire(cell));
  try {
    checkBrowser();
    const setup = await import(new URL("setup.js", location.href).href);
    config = setup.config;
    await setup.loaded;
  } catch (error) {
    const reason =
      error instanceof TypeError
        ? "PyScript could not be downloaded. Check the connection and reload."
        : error;
    for (const cell of cells) say(part(cell, "status"), /** @type {Error} */ (reason).message ?? reason);
  }
}

start();
