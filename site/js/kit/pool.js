// Long jobs, shared among as many workers as the device has room for.
import { Python } from "../runtime/client.js";
import { Fault } from "../runtime/fault.js";
import { tabVisible } from "../shell/dom.js";

const MOST_WORKERS = 6;
const GIGABYTES_A_WORKER = 0.5;
const REDRAW_MS = 1200; // drawing takes a core from the workers
const REHEARSED_SLICES = 25;
const [LINGER_MS, IDLE_MS] = [1000, 60_000];
/** @type {Python | undefined} started ahead of a job, since starting takes as long as a third of one */
let spare;
/** @type {WeakSet<Python>} */
const rehearsed = new WeakSet();
let [retirement, jobs] = [0, 0];

function roomForWorkers() {
  const memory = /** @type {Data} */ (navigator).deviceMemory ?? 2;
  return Math.max(
    1,
    Math.min(navigator.hardwareConcurrency || 1, Math.floor(memory / GIGABYTES_A_WORKER), MOST_WORKERS),
  );
}

function takeSpare() {
  const taken = spare;
  spare = undefined;
  clearTimeout(retirement);
  return taken;
}

/**
 * While the reader lingers where a job begins, start one helper and warm the workers up: a browser runs Python
 * slowly at first. The helper is let go if they never ask.
 * @param {Figure} figure
 * @param {HTMLElement} button
 */
export function readiesWorkers({ engine, placing }, button) {
  let timer = 0;
  /** @param {Python} python @param {() => boolean} isFree */
  async function rehearse(python, isFree) {
    rehearsed.add(python);
    await python.ready;
    for (let slice = 0; slice < REHEARSED_SLICES && !jobs && isFree(); slice++)
      await python.ask({ demo: engine.page.demo, command: "rehearse", args: { figure: placing.figure } });
  }
  const isIdle = () => engine.isLive && !engine.isBusy && !engine.playing;
  function ready() {
    const own = engine.python;
    if (jobs) return;
    if (!own || !isIdle()) {
      timer = setTimeout(ready, LINGER_MS);
      return;
    }
    // Only before any training, which warms a worker by itself and needs its memory.
    if (!rehearsed.has(own)) rehearse(own, () => isIdle() && !engine.frame.step).catch(() => {});
    if (spare || roomForWorkers() < 2) return;
    const helper = new Python(engine.page.runtime, { onFault: () => spare === helper && takeSpare() });
    spare = helper;
    rehearse(helper, () => spare === helper).catch(() => {});
    retirement = setTimeout(() => takeSpare()?.close(), IDLE_MS);
  }
  new IntersectionObserver((entries) => {
    clearTimeout(timer);
    if (entries.at(-1)?.isIntersecting) timer = setTimeout(ready, LINGER_MS);
  }).observe(button);
}

/**
 * Each task goes to whichever worker is free, and its result keeps its place, so the order makes no difference.
 * @param {Figure} figure whose view has `work`
 * @param {Data[]} tasks
 * @param {AbortSignal} signal
 * @param {(results: Data[], share: number, isWorthDrawing: boolean) => void} report results are `{data}` or `{error}`
 */
export async function workThrough({ engine, placing }, tasks, signal, report) {
  const { demo, runtime } = engine.page;
  const [results, shares, waiting] = [new Array(tasks.length), tasks.map(() => 0), [...tasks.keys()]];
  const asker = `job-${Math.random()}`;
  let drawnAt = -REDRAW_MS;
  const helpers = Array.from(
    { length: Math.min(roomForWorkers(), tasks.length) - 1 },
    () => takeSpare() ?? new Python(runtime, {}),
  );
  const dismiss = () => {
    for (const helper of helpers) helper.close();
  };
  signal.addEventListener("abort", dismiss);

  /** @param {Python | undefined} python */
  async function serve(python) {
    await python?.ready;
    for (let index = waiting.shift(); index !== undefined && !signal.aborted; index = waiting.shift()) {
      /** @type {object} a task may hold a whole model, so it is sent only once */
      let request = { demo, command: "work", args: { asker, figure: placing.figure, task: tasks[index] } };
      while (!results[index] && !signal.aborted) {
        await tabVisible();
        const { result } = (await python?.ask(request)) ?? {};
        request = { demo, command: "go_on", args: { asker } };
        if (!result) throw new Fault("Python is not running.");
        shares[index] = result.progress ?? 1;
        if (result.progress === undefined) results[index] = result;
        const isWorthDrawing = index in results && performance.now() - drawnAt > REDRAW_MS;
        if (isWorthDrawing) drawnAt = performance.now();
        if (!signal.aborted)
          report(results, shares.reduce((sum, share) => sum + share) / tasks.length, isWorthDrawing);
      }
    }
    if (results.filter(Boolean).length === tasks.length) dismiss();
  }

  // The reader's own worker joins in between its other requests, so work starts at once.
  jobs += 1;
  const outcomes = await Promise.allSettled([engine.python, ...helpers].map(serve));
  jobs -= 1;
  dismiss();
  const failure = outcomes.find((outcome) => outcome.status === "rejected");
  if (failure && !signal.aborted && results.filter(Boolean).length < tasks.length) throw failure.reason;
  return results;
}
