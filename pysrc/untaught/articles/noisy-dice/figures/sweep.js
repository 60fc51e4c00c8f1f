import * as d3 from "untaught/charts/d3.js";
import { lines } from "untaught/charts/lines.js";
import { SHARE_AXIS } from "untaught/kit/curves.js";
import { sweepFigure } from "untaught/kit/sweep.js";
import { fixed, percent, signed } from "untaught/shell/format.js";

/** @param {Figure<Payloads.noisy_dice.sweep>} figure */
export default function sweep(figure) {
  const x = { title: "noise", domain: [0, 0.4], format: percent, ticks: [0, 0.1, 0.2, 0.3, 0.4] };
  const draw = (/** @type {Payloads.noisy_dice.sweep} */ { points, noises, floors, flip }) => {
    /** @type {(metric: string, style: string) => import("untaught/charts/lines.js").Series} */
    const measured = (metric, style) => ({
      name: "models",
      style,
      key: metric,
      as: "dots",
      points: points.map((run) => [run.noise, run[metric]]),
    });
    /** @type {(metric: string, low: number, high: number) => number[]} */
    const spanning = (metric, low, high) => [
      Math.min(low, ...points.map((run) => run[metric])),
      Math.max(high, ...points.map((run) => run[metric])),
    ];

    const ideal = {
      name: "a perfect player",
      style: "truth dashed",
      points: d3.zip([0, flip, flip, x.domain[1]], [0, 0, 1, 1]),
    };
    lines(figure.part("chart"), [ideal, measured("self_call_rate", "rule")], {
      x,
      y: { ...SHARE_AXIS, title: "top guess is a self-call" },
      legend: true,
    });
    const floor = { name: "floor", style: "truth dashed", points: d3.zip(noises, floors) };
    const loss = { title: "loss", domain: spanning("val_loss", 0.44, 0.56), format: fixed(2) };
    lines(figure.part("losses"), [floor, measured("val_loss", "model")], { x, y: loss, legend: true });
    const zero = { name: "no push", style: "truth dashed", points: d3.zip(x.domain, [0, 0]) };
    const y = { title: "the table’s diagonal", domain: spanning("diagonal", -0.1, 0.1), format: signed(1) };
    lines(figure.part("diagonals"), [zero, measured("diagonal", "rule")], { x, y, legend: true });
  };
  sweepFigure(figure, draw, ["seed"]);
}
