import { Fault } from "../runtime/client.js";
import { wireControls } from "./controls.js";
import { find, findAll, part, reveal } from "./dom.js";
import { applyPageOptions, nearViewport } from "./embedded.js";
import { Engine } from "./engine.js";
import { wireExport } from "./export-figure.js";
import { loadD3 } from "./load-d3.js";
import { hashFields, openLink } from "./runs.js";
import { wireSharing } from "./share.js";
import { showStatus } from "./status.js";

/** @returns {Page} with absolute URLs */
function readPage() {
  const page = JSON.parse(part(document, "page-data").textContent);
  page.root = new URL(page.root, location.href).href;
  page.runtime.worker = page.root + page.runtime.worker;
  for (const file of Object.values(page.runtime.files)) file.url = page.root + file.url;
  return { ...page, frame: { ...page.frame, run: 0 } };
}

/**
 * Bring a demo's page to life.
 * @param {Record<string, Instrument>} instruments by the name of the figure that each one draws
 */
export async function start(instruments) {
  const [page, panel] = [readPage(), find(document, "[data-demo]")];
  const engine = new Engine(page);
  applyPageOptions();
  const near = nearViewport(panel);
  wireControls(panel, engine);
  showStatus(panel, engine);
  wireSharing(panel, engine);
  openLink(engine, hashFields());
  for (const link of findAll(document, 'a[href="#panel"]')) {
    // Following it would take the run's settings out of the address.
    link.onclick = (/** @type {Event} */ event) => {
      event.preventDefault();
      reveal(panel);
    };
  }
  addEventListener("hashchange", () => {
    if (!hashFields().toString()) return;
    applyPageOptions();
    engine.play(false);
    openLink(engine, hashFields());
  });

  try {
    await loadD3(page.d3, new URL(page.root));
  } catch {
    return engine.fail(
      new Fault("The charts could not be downloaded. Check the connection, then reload.", false),
    );
  }
  for (const figure of findAll(document, "[data-figure]")) {
    instruments[figure.dataset.figure](figure, engine);
    if (find(figure, "[data-save]")) wireExport(figure, `${page.demo}-${figure.dataset.figure}`);
  }
  // The figures come first: on a slow connection, Python would crowd them out.
  await near;
  engine.connect();
}
