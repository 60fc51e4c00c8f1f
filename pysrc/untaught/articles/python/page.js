// The Python page. PyScript supplies the editors; running goes through here, so that output stays text.

import { offerHistory } from "untaught/history/dialog.js";
import { opening as firstWords, Typed } from "untaught/history/typed.js";
import { checkBrowser } from "untaught/runtime/client.js";
import { find, findAll, make, part, reveal, say } from "untaught/shell/dom.js";
import { download, onFile } from "untaught/shell/files.js";
import { Interpreter } from "./interpreter.js";
import { asNotebook } from "./ipynb.js";

const STOPPED = "Stopped. Python has forgotten everything; the next run starts it again.";
// The editor's own orange is too pale to read. The class name is generated, and fixed by the pinned PyScript.
const DARKER_F_STRINGS = ".cm-line .ͼf { color: #a33000 }";

const cells = findAll(document, "[data-cell]");
/** @type {Interpreter | undefined} */
let interpreter;
/** @type {Set<HTMLElement>} the cells that this interpreter has run */
const done = new Set();
const tools = find(document, "[data-tools]");
/** @type {Map<string, {cell: HTMLElement, put: (version: Data, code: string) => void}>} by each one's original code */
const editors = new Map();
let running = false;
let config = "";
let opening = ""; // the code that opens the reader's saved run, while the cells have that one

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

/**
 * @param {HTMLElement} cell
 * @param {string} [code] if not the cell's own
 */
async function runOne(cell, code) {
  part(cell, "output").replaceChildren();
  cell.dataset.cell = "running";
  try {
    say(part(cell, "status"), interpreter ? "Running…" : "Loading Python and the whole of NumPy…");
    interpreter ??= new Interpreter(config);
    await interpreter.ready;
    say(part(cell, "status"), "Running…");
    await interpreter.run(code ?? find(cell, "script").code, (output) => show(cell, output));
    done.add(cell);
  } catch (error) {
    interpreter = undefined;
    done.clear();
    if (opening)
      part(tools, "output").replaceChildren("Your saved run will be opened again when a cell is run.");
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
  if (cell !== cells[0] && !done.has(cells[0]) && !done.has(tools)) {
    cell.dataset.cell = "running";
    say(
      part(cell, "status"),
      opening ? "Opening your saved run again first…" : "Running the first cell first…",
    );
    await (opening ? openRun(opening) : runOne(cells[0]));
    say(part(cell, "status"), "");
  }
  if (cell === cells[0] && opening) {
    opening = "";
    part(tools, "output").replaceChildren("The first cell has replaced your saved run with its own.");
  }
  if (cell === cells[0] || interpreter) await runOne(cell);
  else cell.dataset.cell = "failed";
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
  const [original, slot, restore] = [script.code, part(cell, "listing").textContent, part(cell, "restore")];
  const versions = new Typed("python", slot, cell);
  let known = original;
  const notice = () => {
    const { code } = script;
    const added = code.split("\n").find((/** @type {string} */ line) => !original.includes(line)) ?? code;
    restore.hidden = code === original;
    if (code !== known && restore.hidden) versions.setAside();
    else if (code !== known)
      versions.write(code, { name: `Cell ${cells.indexOf(cell) + 1}: ${firstWords(added)}` });
    known = code;
  };
  const put = (/** @type {Data} */ version, /** @type {string} */ code) => {
    script.code = known = code;
    versions.carryOn(version);
    notice();
  };
  new MutationObserver(notice).observe(find(editor, ".cm-content"), {
    subtree: true,
    childList: true,
    characterData: true,
  });
  editors.set(slot, { cell, put });
  versions.standing().then((kept) => kept && script.code === original && put(kept.version, kept.text));
  restore.onclick = () => {
    script.code = original;
  };
  part(cell, "listing").remove();
  part(cell, "run").onclick = () => run(cell);
  part(cell, "run").disabled = false;
  part(cell, "stop").onclick = () => interpreter?.stop(STOPPED);
  cell.dataset.cell = "ready";
}

/** @param {string} code */
async function openRun(code) {
  await runOne(tools, code);
  if (tools.dataset.cell === "failed") done.delete(tools);
  else opening = code;
  tools.removeAttribute("data-cell");
}

/**
 * A cell is text, so a file reaches it as base64.
 * @param {Uint8Array} content
 * @returns {Promise<string>}
 */
const toBase64 = (content) =>
  new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(";base64,")[1] ?? "");
    reader.readAsDataURL(new Blob([/** @type {Data} */ (content)]));
  });

function wireTools() {
  part(tools, "notebook").onclick = () => download("untaught.ipynb", asNotebook(find(document, "main")));
  part(tools, "open").onclick = () => part(tools, "file").click();
  const open = async (/** @type {Promise<Uint8Array>} */ content) => {
    if (running) return "Wait for the running cell, or stop it, and open the file again.";
    setRunning(true);
    await openRun(`from untaught.browser.cells import open_run\nopen_run("${await content.then(toBase64)}")`);
    setRunning(false);
    return "";
  };
  onFile(part(tools, "file"), open, (message) => say(part(tools, "status"), message));
}

async function start() {
  wireTools();
  offerHistory("python", {
    open(version, code) {
      // The cell that it was written in may since have been rewritten.
      const editor = editors.get(String(version.slot)) ?? [...editors.values()].at(-1);
      editor?.put(version, code);
      if (editor) reveal(editor.cell);
    },
  });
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
