// Long work with a progress bar and a Cancel button.
import { Fault, Python } from "../runtime/client.js";
import { part, say, tabVisible } from "./dom.js";
import { percent } from "./format.js";

const SLICE_SECONDS = 0.15;

/**
 * @typedef {object} JobOptions
 * @property {(found: Data) => void} show called with the findings so far
 * @property {boolean} [needsRun] it reads the reader's model, so it has to share that worker
 * @property {() => void} [onStart]
 */

/**
 * @param {HTMLElement} figure with a start button, a progress bar and a status line
 * @param {Engine} engine
 * @param {string} name
 * @param {JobOptions} options
 * @returns {(reason: string) => void} cancels the job, if it is under way
 */
export function wireJob(figure, engine, name, { show, needsRun, onStart }) {
  const [button, progress, status] = ["job", "job-progress", "job-status"].map((each) => part(figure, each));
  const label = button.textContent;
  /** @type {{own?: Python} | undefined} */
  let current;

  /** @param {string} message */
  function finish(message) {
    current?.own?.close();
    current = undefined;
    figure.dataset.job = "idle";
    say(button, label);
    say(status, message);
    engine.update();
  }

  async function work() {
    const alone = !needsRun && navigator.hardwareConcurrency > 1;
    const job = { own: alone ? new Python(engine.page.runtime, {}) : undefined };
    current = job;
    figure.dataset.job = "running";
    progress.value = 0;
    say(button, "Cancel");
    say(status, "Starting…");
    const [python, started] = [job.own ?? engine.python, performance.now()];
    const ask = (/** @type {string} */ command, /** @type {object} */ args) =>
      python?.ask({ demo: engine.page.demo, command, args: { name, ...args } });
    try {
      await job.own?.ready;
      const start = { name, settings: engine.frame.settings };
      // Through the engine, so that it comes after the reader's commands and no step slips in between.
      if (needsRun) engine.play(false);
      await (needsRun ? engine.send("start_job", start) : ask("start_job", start));
      onStart?.();
      while (current === job) {
        const { result, error } = await ask("continue_job", { seconds: SLICE_SECONDS });
        if (current !== job) return;
        if (error) return finish(error);
        progress.value = result.progress;
        say(status, percent(result.progress));
        show(result.found);
        if (result.done) return finish(`Done in ${Math.round((performance.now() - started) / 1000)} s.`);
        await tabVisible();
      }
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      if (current === job) finish(error.message);
    }
  }

  button.onclick = () => (current ? finish("Cancelled.") : work());
  engine.onChange(() => {
    button.disabled =
      !current && (!engine.python || !engine.frame.run || Boolean(needsRun && engine.frame.fault));
  });
  return (reason) => current && finish(reason);
}
