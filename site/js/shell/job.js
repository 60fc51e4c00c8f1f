// Long work with a progress bar and a Cancel button.
import { Fault, Python } from "../runtime/client.js";
import { part, say, tabVisible } from "./dom.js";
import { percent, settingText } from "./format.js";

const SLICE_SECONDS = 0.15;

/**
 * @typedef {object} JobOptions
 * @property {(found: Data) => void} show called with the findings so far
 * @property {boolean} [needsRun] it reads the reader's model, so it has to share that worker
 * @property {string[]} [uses] the panel's settings that its findings depend on
 * @property {() => void} [onStart]
 * @property {() => void} [onStop] it was cancelled or failed
 */

/**
 * @param {HTMLElement} figure with a start button, a progress bar and a status line
 * @param {Engine} engine
 * @param {string} name
 * @param {JobOptions} options
 * @returns {(reason: string) => void} cancels the job, if it is under way
 */
export function wireJob(figure, engine, name, { show, needsRun, uses = [], onStart, onStop }) {
  const [button, progress, status] = ["job", "job-progress", "job-status"].map((each) => part(figure, each));
  const label = button.textContent;
  /** @type {{own?: Python} | undefined} */
  let current;
  /** @type {Frame["settings"] | undefined} */
  let used;

  /** @param {string} message */
  function finish(message, done = false) {
    if (current?.own) current.own.close();
    else if (!done) engine.send("end_job", { name });
    if (!done) onStop?.();
    current = undefined;
    say(button, label);
    say(status, message);
    engine.update();
  }

  async function work() {
    const alone = !needsRun && navigator.hardwareConcurrency > 1;
    const job = { own: alone ? new Python(engine.page.runtime, {}) : undefined };
    current = job;
    progress.value = 0;
    say(button, "Cancel");
    say(status, "Starting…");
    const [python, started] = [job.own ?? engine.python, performance.now()];
    const ask = (/** @type {string} */ command, /** @type {object} */ args) =>
      python?.ask({ demo: engine.page.demo, command, args: { name, ...args } });
    try {
      await job.own?.ready;
      used = engine.frame.settings;
      const start = { name, settings: used };
      engine.update();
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
        if (result.done)
          return finish(`Done in ${Math.round((performance.now() - started) / 1000)} s.`, true);
        await tabVisible();
      }
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      if (current === job) finish(error.message);
    }
  }

  button.onclick = () => (current ? finish("Cancelled.") : work());
  engine.onChange(() => {
    const changed = uses.filter((setting) => used && used[setting] !== engine.frame.settings[setting]);
    const then = changed
      .map((setting) => settingText(engine.page, setting, used?.[setting] ?? ""))
      .join(", ");
    say(part(figure, "job-outdated"), then && `The panel has changed since. These runs used ${then}.`);
    button.disabled =
      !current && (!engine.python || !engine.frame.run || Boolean(needsRun && engine.frame.fault));
  });
  return (reason) => current && finish(reason);
}
