// The hunt runs when it is asked for, on the weights of that moment, and its findings stay until the next.
import { wiring } from "untaught/charts/wiring.js";
import { wireJob } from "untaught/kit/sweep.js";
import { say, tabVisible } from "untaught/shell/dom.js";
import { drawEvidence } from "./hunt-evidence.js";

/** @param {Figure<Payloads.dice.hunt>} figure */
export default function hunt(figure) {
  const { engine, placing } = figure;
  /** @type {{weights: string, token: string} | undefined} what the findings on show are about, if not stored ones */
  let hunted;
  const show = figure.drawer((payload) => {
    wiring(figure.part("chart"), payload.shape, {
      lit: payload.suspects,
      style: "rule",
      description: payload.verdict,
    });
    drawEvidence(figure, payload);
  });

  figure.part("evidence").ontoggle = () => figure.redraw();

  const job = wireJob(figure, async (signal, progress) => {
    engine.play(false);
    const [asker, started, { token }] = ["hunt", performance.now(), figure.runs];
    const { result: weights } = await engine.send("hold", {
      asker,
      figure: placing.figure,
      at: engine.focus.moment,
    });
    while (!signal.aborted) {
      if (token !== figure.runs.token) return "Cancelled, because the run was replaced.";
      const { result } =
        (await engine.python?.ask({ demo: engine.page.demo, command: "go_on", args: { asker } })) ?? {};
      if (signal.aborted) break;
      if (!result || result.error) return result?.error ?? "Python is not running.";
      if (result.data) {
        hunted = { weights, token };
        show(result.data.payload);
        return `Done in ${Math.round((performance.now() - started) / 1000)} s.`;
      }
      progress(result.progress);
      await tabVisible();
    }
    return "";
  });

  const begin = () => show(placing.stored ?? placing.first);
  begin();
  figure.onChange(() => {
    if (hunted && hunted.token !== figure.runs.token) {
      hunted = undefined;
      if (!job.isRunning()) say(job.status, "");
      begin();
    }
    const hasMoved = hunted && hunted.weights !== engine.frame.weights;
    const stored = placing.stored ? "The default run, stored. Start the hunt to search your own." : "";
    figure.label(
      hunted ? (hasMoved ? "These findings are about other weights than the model has now." : "") : stored,
    );
  });
}
