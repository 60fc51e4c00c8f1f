// The hunt runs when it is asked for, on the weights of that moment, and its findings stay until the next.
import { wiring } from "untaught/charts/wiring.js";
import { keepsFindings } from "untaught/kit/findings.js";
import { workThrough } from "untaught/kit/pool.js";
import { resultOf, wireJob } from "untaught/kit/sweep.js";
import { say } from "untaught/shell/dom.js";
import { drawEvidence } from "./hunt-evidence.js";

/** @param {Figure<Payloads.dice.hunt>} figure */
export default function hunt(figure) {
  const { engine, placing } = figure;
  /** @type {{weights: string, token: string} | undefined} what the findings on show are about, if not stored ones */
  let hunted;
  /** @type {{weights: string, payload: Payloads.dice.hunt} | undefined} shown again if those weights come back */
  let last;
  const keep = keepsFindings(figure, (kept) => {
    last = kept;
  });
  const show = figure.drawer((payload) => {
    wiring(figure.part("chart"), payload.shape, {
      lit: payload.suspects,
      style: "rule",
      description: payload.verdict,
    });
    drawEvidence(figure, payload);
  });

  const job = wireJob(figure, async (signal, progress) => {
    engine.play(false);
    const [asker, started, { token }] = ["hunt", performance.now(), figure.runs];
    const wish = { asker, figure: placing.figure, at: engine.focus.moment, function: "divide" };
    const weights = await resultOf(engine, "hold", wish);
    let divided;
    while (!divided?.data && !signal.aborted) {
      divided = await resultOf(engine, "go_on", { asker });
      if (divided.error) return divided.error;
    }
    if (signal.aborted) return "";
    const { tasks, about } = divided.data.payload;
    const outcomes = await workThrough(figure, tasks, signal, (_, share) => {
      progress(share);
      if (token !== figure.runs.token) job.finish("Cancelled, because the run was replaced.");
    });
    const failure = outcomes.find((outcome) => outcome?.error);
    if (signal.aborted || failure) return failure?.error ?? "";
    const args = { results: outcomes.map(({ data }) => data), about };
    const payload = await resultOf(engine, "call", { figure: placing.figure, function: "merge", args });
    show(payload);
    if (weights && payload.found.smallest) {
      last = { weights, payload };
      keep(last);
    }
    hunted = { weights, token };
    return `Done in ${Math.round((performance.now() - started) / 1000)} s.`;
  });

  const begin = () => show(placing.stored ?? placing.first);
  begin();
  figure.onChange(() => {
    if (hunted && hunted.token !== figure.runs.token) {
      hunted = undefined;
      if (!job.isRunning()) say(job.status, "");
      begin();
    }
    if (!hunted && last?.weights === engine.frame.weights) {
      hunted = { weights: last.weights, token: figure.runs.token };
      show(last.payload);
    }
    const hasMoved = hunted && hunted.weights !== engine.frame.weights;
    const stored = placing.stored ? "The default run, stored. Start the hunt to search your own." : "";
    figure.label(
      hunted ? (hasMoved ? "These findings are about other weights than the model has now." : "") : stored,
    );
  });
}
