import { typefaceOrPatience } from "../charts/canvas.js";
import { Python } from "../runtime/client.js";
import { followAddress, hashFields } from "./address.js";
import { actionsOf, wireControls } from "./controls.js";
import { find, findAll, part } from "./dom.js";
import {
  applyPageOptions,
  chooseFigures,
  complaintsAboutOptions,
  nearViewport,
  offerRun,
  sharedRun,
} from "./embedded.js";
import { Engine } from "./engine.js";
import { guardSliders } from "./gestures.js";
import { linkHeads, mount } from "./mount.js";
import { present } from "./present.js";
import { showRewinding } from "./rewind.js";
import { Runs } from "./runs.js";
import { wireSharing } from "./share.js";
import { showStatus } from "./status.js";

/** @returns {Page} with absolute URLs */
function readPage() {
  const page = JSON.parse(part(document, "page-data").textContent);
  page.root = new URL(page.root, location.href).href;
  const absolute = (/** @type {string} */ url) => (url.startsWith("data:") ? url : page.root + url);
  page.runtime.worker = absolute(page.runtime.worker);
  for (const file of Object.values(page.runtime.files)) file.url = absolute(file.url);
  return page;
}

/** @param {Page} page */
function ownRun(page) {
  // Not a timer, which a browser slows down in a frame that is out of view.
  const { port1, port2 } = new MessageChannel();
  const engine = new Engine(page, {
    start: (options) => new Python(page.runtime, options),
    isHidden: () => document.hidden,
    soon: (task) => {
      port1.onmessage = task;
      port2.postMessage(0);
    },
  });
  document.addEventListener("visibilitychange", () => engine.update());
  const runs = new Runs(engine);
  Object.assign(engine.actions, actionsOf(runs));
  runs.open(hashFields());
  followAddress(runs, applyPageOptions);
  offerRun(runs);
  return runs;
}

/**
 * Bring a page with a panel to life.
 * @param {import("./mount.js").Drawings} drawings
 */
export async function start(drawings) {
  applyPageOptions();
  chooseFigures();
  guardSliders();
  const panel = find(document, "[data-demo]");
  const near = nearViewport(panel);
  const runs = await (sharedRun() ?? ownRun(readPage()));
  const { engine } = runs;
  if (engine.page.demo !== panel.dataset.demo) {
    part(panel, "status").textContent = "Figures that share a run must all be of the same demo.";
    return;
  }
  wireControls(runs);
  showStatus(panel, runs, complaintsAboutOptions);
  showRewinding(engine);
  wireSharing(panel, runs);
  linkHeads(engine);
  for (const button of findAll(panel, ".toolbar [data-present]"))
    button.onclick = () => present(panel, engine);
  await typefaceOrPatience();
  for (const element of findAll(document, "[data-drawing]")) mount(element, runs, drawings);
  // The figures come first: on a slow connection, Python would crowd them out.
  await near;
  if (!engine.download && !engine.fault) engine.connect();
}
