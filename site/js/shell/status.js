// What the panel says about itself: its state, the download, faults, and the read-outs.
import { find, findAll, part, say } from "./dom.js";
import { count, formats } from "./format.js";

/** @param {string} message shown under the controls until the next one; empty to clear */
export function notify(message) {
  say(part(document, "notice"), message);
}

/** @param {string} message read out by screen readers */
export function announce(message) {
  say(part(document, "announcer"), message);
}

const megabytes = (/** @type {number} */ bytes) => (bytes / 1e6).toFixed(1);

/** @param {Engine} engine */
function describe({ state, download, frame, playing, fault }) {
  const seen = `${count(frame.metrics.examples)} ${frame.unit}`;
  if (state === "error") return fault?.message ?? frame.fault ?? "";
  if (state === "loading") {
    const then = playing ? " Training will begin when it is ready." : "";
    if (!download) return `Python loads when this panel comes into view.${then}`;
    if (download.loaded >= download.total) return `Starting Python…${then}`;
    return `Loading Python: ${megabytes(download.loaded)} of ${megabytes(download.total)} MB.${then}`;
  }
  if (state === "ready") return "Ready. The weights are random numbers; press Begin to train them.";
  if (state === "training") return frame.replayTo ? `Replaying the link: ${seen}.` : `Training: ${seen}.`;
  if (frame.atLimit) return `Finished after ${seen}, which is as far as this page goes.`;
  const edited = frame.undoable ? " The weights have been edited since." : "";
  return `${state === "done" ? "Finished" : "Paused"} after ${seen}.${edited}`;
}

/**
 * @param {HTMLElement} panel
 * @param {Engine} engine
 */
export function showStatus(panel, engine) {
  const progress = part(panel, "progress");
  engine.onChange(() => {
    const { state, frame, download, fault } = engine;
    const text = describe(engine);
    // Emptied in between, so that the same ending is announced a second time.
    if (state !== panel.dataset.state) announce(["done", "error"].includes(state) ? text : "");
    say(part(panel, "status"), text);
    const lap = frame.atEnd ? 1 : (frame.step % frame.steps) / frame.steps;
    progress.value = state === "loading" && download ? download.loaded / download.total : lap;
    find(panel, "[data-action=retry]").hidden = !fault?.canRetry;
    find(panel, "[data-action=recover]").hidden = Boolean(fault) || !frame.fault;

    const rewound = frame.history[engine.focus.moment];
    for (const readout of findAll(panel, "[data-metric]")) {
      const value = { ...frame.settings, ...frame.metrics, ...rewound }[readout.dataset.metric];
      readout.dataset.value = value ?? "";
      say(readout, typeof value === "number" ? formats[readout.dataset.format](value) : "–");
      readout.parentElement.hidden = value === undefined;
    }
    panel.dataset.state = state;
    panel.toggleAttribute("data-waiting", engine.isBusy);
  });
}
