// The address always describes the run on show, and going to another address shows that one's run.
import { findAll } from "./dom.js";
import { PAGE_KEYS, runFields } from "./runs.js";

const WHILE_TRAINING_MS = 500; // Safari refuses more than a hundred changes in thirty seconds

export function hashFields() {
  const fields = new URLSearchParams(location.hash.includes("=") ? location.hash.slice(1) : "");
  return new URLSearchParams([...fields].map(([key, value]) => [key.trim().toLowerCase(), value]));
}

/** @param {string | URLSearchParams} link */
const canonical = (link) => String([...runFields(new URLSearchParams(link))].toSorted());

/**
 * @param {import("./runs.js").Runs} runs
 * @param {() => void} onOptions called when the hash may hold new options for the page
 */
export function followAddress(runs, onOptions) {
  const { engine } = runs;
  let [writtenAt, timer, hasTravelled] = [0, 0, false];
  /** @type {{address: string, source: string} | undefined} a hosted run stays named so until it changes */
  let hosted;
  /** @type {unknown} the replaced run that Back already leads to */
  let stepped;

  /** @param {string} address */
  function hash(address) {
    const fields = hashFields();
    const options = [...fields].filter(([key]) => PAGE_KEYS.includes(key) && key !== "speed");
    if (engine.speed !== "normal") options.unshift(["speed", engine.speed]);
    if (fields.has("src") && !history.state?.token) hosted ??= { address, source: String(runFields(fields)) };
    const run = hosted?.address === address ? hosted.source : address;
    return [run, String(new URLSearchParams(options))].filter(Boolean).join("&");
  }

  function write() {
    timer = 0;
    const { address, left } = runs.versions;
    if (!engine.isLive || runs.isOpening || address === undefined) return;
    const wanted = hash(address);
    const isAnchor = location.hash.length > 1 && !location.hash.includes("=");
    const target = wanted ? `#${wanted}` : isAnchor ? location.hash : "";
    // Other articles on the same demo are handed the run.
    for (const link of findAll(document, "a[data-carries-run]")) link.hash = address;
    if (target === location.hash && history.state?.token === engine.token) return;
    writtenAt = performance.now();
    try {
      // So that Back undoes the replacing of a run. A frame's Back is its host's.
      const isReplaced = left && left.token !== engine.token && left !== stepped;
      const [page, isStep] = [location.href.split("#")[0], isReplaced && parent === window && !hasTravelled];
      if (left && isStep) history.replaceState(history.state, "", `${page}#${hash(left.address)}`);
      history[isStep ? "pushState" : "replaceState"]({ token: engine.token }, "", `${page}${target}`);
      [hasTravelled, stepped] = [false, isReplaced ? left : stepped];
    } catch {
      timer = setTimeout(write, 4 * WHILE_TRAINING_MS);
    }
  }

  engine.onChange(() => {
    const wait = writtenAt + WHILE_TRAINING_MS - performance.now();
    if (!(engine.playing || engine.isBusy) || wait <= 0) write();
    else if (!timer) timer = setTimeout(write, wait);
  });

  // Unlike hashchange, this comes before anything else can write over the new address.
  addEventListener("popstate", () => {
    onOptions();
    const fields = hashFields();
    const isAnchor = location.hash.length > 1 && !String(fields);
    const isThisRun = history.state?.token
      ? history.state.token === engine.token
      : isAnchor || canonical(fields) === canonical(runs.versions.address ?? "kept");
    if (isThisRun && !runs.isOpening) {
      if (!history.state && !isAnchor) runs.useSpeed(fields);
      // After the browser has scrolled to the anchor.
      return void setTimeout(() => engine.update());
    }
    if (isAnchor && !history.state) return;
    [hosted, hasTravelled] = [undefined, true];
    engine.play(false);
    runs.open(fields);
  });
}
