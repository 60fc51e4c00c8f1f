// Figures that do a long job when asked, such as training many runs apart from the reader's own.
import { Fault } from "../runtime/fault.js";
import { say } from "../shell/dom.js";
import { percent, settingText } from "../shell/format.js";
import { keepsFindings } from "./findings.js";
import { readiesWorkers, workThrough } from "./pool.js";

const PROGRESS_MS = 300; // drawing takes a core from the workers

/**
 * A command's result, for a job that cannot go on without it.
 * @param {Engine} engine
 * @param {string} command
 * @param {object} args
 * @returns {Promise<Data>}
 */
export async function resultOf(engine, command, args) {
  const { result, error } = await engine.send(command, args);
  if (error) throw new Fault(error);
  return result;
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
    let toldAt = -PROGRESS_MS;
    const progress = (/** @type {number} */ share) => {
      if (performance.now() - toldAt < PROGRESS_MS) return;
      toldAt = performance.now();
      [bar.value, bar.hidden] = [share, false];
      say(status, percent(share));
    };
    progress(0);
    const message = await work(job.signal, progress).catch((error) => error.message);
    if (current === job) finish(message);
  }

  readiesWorkers(figure, button);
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
  const call = (name, args) => resultOf(engine, "call", { figure: placing.figure, function: name, args });
  /** @type {{settings: Frame["settings"], payload: P} | undefined} a whole sweep from an earlier visit */
  let earlier;
  const keep = keepsFindings(figure, (kept) => {
    earlier = kept;
  });

  const job = wireJob(figure, async (signal, progress) => {
    const [{ settings }, started] = [engine.frame, performance.now()];
    let showing = Promise.resolve();
    const showAll = async (/** @type {Data[]} */ results) => {
      const payload = await call("gather", { results: results.filter(Boolean).map(({ data }) => data) });
      used = settings;
      show(payload);
      if (results.filter(Boolean).length === tasks.length) keep({ settings, payload });
    };
    const tasks = await call("tasks", { settings });
    const results = await workThrough(figure, tasks, signal, (sofar, share, isWorthDrawing) => {
      progress(share);
      const failure = sofar.find((result) => result?.error);
      if (failure) job.finish(failure.error);
      else if (isWorthDrawing) showing = showAll(sofar).catch(() => {});
    });
    await showing;
    if (results.some(Boolean) && !results.some((result) => result?.error)) await showAll(results);
    return `Done in ${Math.round((performance.now() - started) / 1000)} s.`;
  });

  show(placing.stored ?? placing.first);
  figure.onChange(() => {
    const differing = (/** @type {Frame["settings"]} */ other) =>
      uses.filter((name) => other[name] !== engine.frame.settings[name]);
    if (!used && earlier && engine.isLive && !figure.runs.isOpening && !differing(earlier.settings).length) {
      used = earlier.settings;
      show(earlier.payload);
    }
    const then = used ?? engine.page.frame.settings;
    const changed = differing(then);
    const settings = changed.map((name) => settingText(engine.page, name, then[name])).join(", ");
    const stored = !used && placing.stored ? "Stored runs, with the default settings. " : "";
    figure.label(
      `${stored}${used && settings ? `The panel has changed since. These runs used ${settings}.` : ""}`,
    );
    if (used && settings && !job.isRunning()) say(job.status, "");
  });
}
