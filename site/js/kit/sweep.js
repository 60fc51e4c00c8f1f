// Many runs, trained apart from the reader's own by as many workers as the device has room for.
import { Python } from "../runtime/client.js";
import { Fault } from "../runtime/fault.js";
import { say, tabVisible } from "../shell/dom.js";
import { percent, settingText } from "../shell/format.js";

const MOST_WORKERS = 6;
const GIGABYTES_A_WORKER = 0.5;
let sweeps = 0;

function roomForWorkers() {
  const memory = /** @type {Data} */ (navigator).deviceMemory ?? 2;
  return Math.max(
    1,
    Math.min(navigator.hardwareConcurrency || 1, Math.floor(memory / GIGABYTES_A_WORKER), MOST_WORKERS),
  );
}

/**
 * Each task goes to whichever worker is free, and its result keeps its place, so the order makes no difference.
 * @param {Figure} figure whose view has `work`
 * @param {Data[]} tasks
 * @param {AbortSignal} signal
 * @param {(results: Data[], share: number, isNew: boolean) => void} report results are `{data}` or `{error}`
 */
export async function workThrough({ engine, placing }, tasks, signal, report) {
  const { demo, runtime } = engine.page;
  const [results, shares, waiting] = [new Array(tasks.length), tasks.map(() => 0), [...tasks.keys()]];
  const asker = `sweep-${sweeps++}`;
  const helpers = Array.from(
    { length: Math.min(roomForWorkers(), tasks.length) - 1 },
    () => new Python(runtime, {}),
  );
  const dismiss = () => {
    for (const helper of helpers) helper.close();
  };
  signal.addEventListener("abort", dismiss);

  /** @param {Python | undefined} python */
  async function serve(python) {
    await python?.ready;
    for (let index = waiting.shift(); index !== undefined && !signal.aborted; index = waiting.shift()) {
      while (!results[index] && !signal.aborted) {
        await tabVisible();
        const args = { asker, figure: placing.figure, task: tasks[index] };
        const { result } = (await python?.ask({ demo, command: "work", args })) ?? {};
        if (!result) throw new Fault("Python is not running.");
        shares[index] = result.progress ?? 1;
        if (result.progress === undefined) results[index] = result;
        if (!signal.aborted)
          report(results, shares.reduce((sum, share) => sum + share) / tasks.length, index in results);
      }
    }
    if (results.filter(Boolean).length === tasks.length) dismiss();
  }

  // The reader's own worker joins in between its other requests, so work starts at once.
  const outcomes = await Promise.allSettled([engine.python, ...helpers].map(serve));
  dismiss();
  const failure = outcomes.find((outcome) => outcome.status === "rejected");
  if (failure && !signal.aborted && results.filter(Boolean).length < tasks.length) throw failure.reason;
  return results;
}

/**
 * A start button that turns into Cancel, with a progress bar.
 * @param {Figure} figure
 * @param {(signal: AbortSignal, progress: (share: number) => void) => Promise<string>} work resolves to its last word
 */
export function wireJob(figure, work) {
  const { engine } = figure;
  const [button, bar, status] = ["job", "job-progress", "job-status"].map((name) => figure.part(name));
  const label = button.textContent;
  /** @type {AbortController | undefined} */
  let current;

  /** @param {string} message */
  function finish(message) {
    current?.abort();
    current = undefined;
    say(button, label);
    say(status, message);
    bar.hidden = true;
    engine.update();
  }

  async function begin() {
    const job = new AbortController();
    current = job;
    say(button, "Cancel");
    const progress = (/** @type {number} */ share) => {
      [bar.value, bar.hidden] = [share, false];
      say(status, percent(share));
    };
    progress(0);
    const message = await work(job.signal, progress).catch((error) => error.message);
    if (current === job) finish(message);
  }

  button.onclick = (/** @type {MouseEvent} */ { detail }) => {
    if (detail !== 2) current ? finish("Cancelled.") : begin();
  };
  figure.onChange(() => {
    button.disabled = !current && !(engine.isLive && engine.python);
  });
  return { begin, finish, status, isRunning: () => Boolean(current) };
}

/**
 * A figure whose view has `tasks`, `work` and `gather`.
 * @template P
 * @param {Figure<P>} figure
 * @param {(payload: P) => void} draw
 * @param {string[]} uses the panel's settings that its findings depend on
 */
export function sweepFigure(figure, draw, uses) {
  const { engine, placing } = figure;
  const show = figure.drawer(draw);
  /** @type {Frame["settings"] | undefined} those of the findings on show, unless they are the stored ones */
  let used;
  /** @type {(name: string, args: object) => Promise<Data>} */
  const call = async (name, args) => {
    const { result, error } = await engine.send("call", { figure: placing.figure, function: name, args });
    if (error) throw new Fault(error);
    return result;
  };

  const job = wireJob(figure, async (signal, progress) => {
    const [{ settings }, started] = [engine.frame, performance.now()];
    let showing = Promise.resolve();
    await workThrough(figure, await call("tasks", { settings }), signal, (results, share, isNew) => {
      progress(share);
      const failure = results.find((result) => result?.error);
      if (failure) job.finish(failure.error);
      if (!isNew || failure) return;
      showing = call("gather", { results: results.filter(Boolean).map(({ data }) => data) }).then(
        (payload) => {
          used = settings;
          show(payload);
        },
      );
      showing.catch(() => {});
    });
    await showing;
    return `Done in ${Math.round((performance.now() - started) / 1000)} s.`;
  });

  show(placing.stored ?? placing.first);
  figure.onChange(() => {
    const then = used ?? engine.page.frame.settings;
    const changed = uses.filter((name) => then[name] !== engine.frame.settings[name]);
    const settings = changed.map((name) => settingText(engine.page, name, then[name])).join(", ");
    const stored = !used && placing.stored ? "Stored runs, with the default settings. " : "";
    figure.label(
      `${stored}${used && settings ? `The panel has changed since. These runs used ${settings}.` : ""}`,
    );
    if (used && settings && !job.isRunning()) say(job.status, "");
  });
}
