import { lines } from "untaught/charts/lines.js";
import { SHARE_AXIS } from "untaught/kit/curves.js";
import { sweepFigure } from "untaught/kit/sweep.js";
import { say } from "untaught/shell/dom.js";
import { count } from "untaught/shell/format.js";

const RUNNERS = [
  { key: "dots", name: "writes dots", style: "truth dotted" },
  { key: "none", name: "answers at once", style: "trap dashed" },
  { key: "aloud", name: "thinks aloud", style: "subject" },
];

/** @param {Figure<Payloads.aloud.race>} figure */
export default function race(figure) {
  const draw = (/** @type {Payloads.aloud.race} */ { curves, end }) =>
    lines(
      figure.part("chart"),
      RUNNERS.map((runner) => ({ ...runner, points: curves[runner.key] ?? [], tipped: true })),
      {
        x: { title: "games seen", domain: [0, end], format: count },
        y: { ...SHARE_AXIS, title: "whole answers right" },
        levels: [{ value: 1 / 3, name: "blind answer" }],
        legend: true,
        height: 260,
      },
    );
  const swaps = figure.part("swaps");
  swaps.oninput = () => {
    say(figure.part("length"), swaps.value);
    figure.engine.update();
  };
  sweepFigure(figure, draw, ["seed", "swaps"], {
    inOrder: true,
    own: () => ({ swaps: Number(swaps.value) }),
  });
}
