// Brings a figure or a panel to life in a notebook, where Python is the kernel. Without one, it is a picture.
import { decoded, encoded } from "../runtime/wire.js";
import { find, findAll, part } from "../shell/dom.js";
import { toSvg } from "../shell/export-figure.js";
import { engineOf, RunEngine } from "../shell/run-engine.js";
import { Runs } from "../shell/runs.js";
import { attach, mountAll } from "../shell/start.js";

const STILL_AFTER_MS = 700;

/**
 * @typedef {object} Kernel
 * @property {(request: string, attached: Uint8Array[]) => Promise<{reply: string, attached: DataView[]}>} post
 * @property {(picture: string) => void} keep
 */

/**
 * @param {Kernel} kernel
 * @returns {import("../shell/engine.js").Python}
 */
const pythonIn = (kernel) => ({
  ready: Promise.resolve(),
  async ask(request) {
    const { reply, attached } = await kernel.post(...encoded(request));
    return decoded(
      reply,
      attached.map((each) => new Uint8Array(each.buffer, each.byteOffset, each.byteLength)),
    );
  },
  wait: (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds)),
  close() {},
});

/** @param {HTMLElement} frame */
function fitInto(frame) {
  const [, green] = frame.ownerDocument.defaultView?.getComputedStyle(frame).color.match(/[\d.]+/g) ?? [];
  document.documentElement.dataset.theme = Number(green) > 128 ? "dark" : "light";
  new ResizeObserver(() => {
    frame.style.height = `${document.body.offsetHeight + 2}px`;
  }).observe(document.body);
}

/**
 * Hand the kernel the picture whenever it has settled, for the saved notebook.
 * @param {Engine} engine
 * @param {Kernel} kernel
 */
function keepStills(engine, kernel) {
  let [timer, kept] = [0, ""];
  const keep = () => {
    const pictured = find(document, ".panel > .main") ?? find(document, "[data-drawing]");
    const isReady =
      pictured.offsetWidth &&
      !engine.playing &&
      !find(pictured, "[data-outdated]") &&
      find(pictured, ".plot");
    const picture = isReady && !pictured.matches("[data-outdated]") ? toSvg(pictured) : kept;
    if (picture !== kept) kernel.keep(picture);
    kept = picture;
  };
  engine.onChange(() => {
    clearTimeout(timer);
    timer = setTimeout(keep, STILL_AFTER_MS);
  });
}

/** @param {RunEngine} engine whose earlier runs the kernel keeps, and not this browser */
function inTheKernel(engine) {
  const runs = new Runs(engine, { keeps: false });
  runs.remark = () =>
    engine.earlier.length ? "The run that this one replaced is in Python, as run.earlier[-1]." : "";
  return runs;
}

/** @param {import("../shell/mount.js").Drawings} drawings */
export async function start(drawings) {
  const [frame, panel] = [/** @type {Data} */ (frameElement), find(document, "[data-demo]")];
  /** @type {Kernel} */
  const kernel = frame?.kernel;
  const engine = engineOf(JSON.parse(part(document, "page-data").textContent), {
    start: () => pythonIn(kernel),
    isHidden: () => false,
    soon: (task) => setTimeout(task),
  });
  if (frame) fitInto(frame);
  if (panel.id === "panel" && engine instanceof RunEngine)
    await attach(document.body, inTheKernel(engine), drawings);
  else {
    find(panel, "[data-drawing]").classList.add("figure");
    await mountAll(document.body, engine, drawings);
    engine.onChange(() => Object.assign(panel.dataset, { state: engine.state }));
  }
  part(document, "unconnected").hidden = Boolean(kernel);
  if (!kernel) {
    for (const each of findAll(document, ".transport, .settings, .status, .track, .more, .toolbar"))
      each.hidden = true;
    for (const each of findAll(document, ".controls, .typing, .spots, .prompting")) each.inert = true;
    return;
  }
  await engine.connect();
  keepStills(engine, kernel);
  // A cell may have changed the weights since.
  const catchUp = () => engine.playing || engine.isBusy || engine.send("catch_up");
  document.documentElement.addEventListener("pointerenter", catchUp);
  addEventListener("focus", catchUp);
  catchUp();
}
