// Noisy dice: the model's odds beside the true ones, and a sweep over the noise.
import { lines } from "../charts/lines.js";
import { part, responsive } from "../shell/dom.js";
import { fixed, percent } from "../shell/format.js";
import { wireJob } from "../shell/job.js";
import { preview } from "../shell/view.js";
import { drawHistory, followRun, SHARE_AXIS } from "./history.js";

/** @type {Instrument} */
export function odds(figure, engine) {
  const truth = { caller: 0, other: 0 };
  engine.watch(figure, "odds", (data) => Object.assign(truth, data), { follows: "run" });
  const draw = (/** @type {HTMLElement} */ chart) => {
    const y = { title: "p(caller)", domain: [0, Math.max(0.2, 1.3 * truth.caller)], format: percent };
    const levels = [
      { value: truth.caller, name: "true" },
      { value: truth.other, name: "any other" },
    ];
    drawHistory(chart, engine, [{ metric: "caller_probability", name: "model", style: "rule" }], {
      y,
      levels,
      height: 190,
    });
  };
  followRun(figure, engine, draw, () => truth);
}

/** @type {Instrument} */
export function sweep(figure, engine) {
  const { noises, floors, flip } = preview(figure, "noise");
  const x = { title: "noise", domain: [0, 0.4], format: percent, ticks: [0, 0.1, 0.2, 0.3, 0.4] };
  const show = responsive(figure, (/** @type {{points: Data[]}} */ { points }) => {
    /** @type {(metric: string, style: string) => import("../charts/lines.js").Series} */
    const measured = (metric, style) => {
      return {
        name: "trained models",
        style,
        key: metric,
        as: "dots",
        points: points.map((run) => [run.noise, run[metric]]),
      };
    };
    const step = d3.zip([0, flip, flip, x.domain[1]], [0, 0, 1, 1]);
    const ideal = { name: "a perfect player", style: "truth dashed", points: step };
    const y = { ...SHARE_AXIS, title: "self-call rate" };
    lines(part(figure, "chart"), [ideal, measured("self_call_rate", "rule")], { x, y, legend: true });
    const floor = { name: "floor", style: "truth dashed", points: d3.zip(noises, floors) };
    const loss = { title: "validation loss, nats", domain: [0.44, 0.56], format: fixed(2) };
    lines(part(figure, "losses"), [floor, measured("val_loss", "model")], { x, y: loss, legend: true });
  });
  show({ points: [] });
  wireJob(figure, engine, "noise", { show, uses: ["seed"] });
}
