import * as d3 from "untaught/charts/d3.js";
import { lines } from "untaught/charts/lines.js";
import { SHARE_AXIS } from "untaught/kit/curves.js";
import { sweepFigure } from "untaught/kit/sweep.js";
import { count } from "untaught/shell/format.js";

const STYLES = /** @type {const} */ ([
  ["ordinary", "ordinary"],
  ["trap", "trap dashed"],
]);

/** @param {Figure<Payloads.agreement.seeds>} figure */
export default function seeds(figure) {
  const [{ run }, { settings }] = [figure.engine, figure.engine.page];
  const x = { title: "sentences seen", domain: [0, run.steps * run.batch], format: count };
  const draw = (/** @type {Payloads.agreement.seeds} */ { runs, medians }) => {
    const curves = STYLES.flatMap(([name, style]) => [
      ...runs.map((run) => ({
        points: d3.zip(run.examples, run[name]),
        style: `${style} faint`,
        key: `${name}_accuracy`,
      })),
      { name, style, points: medians ? d3.zip(medians.examples, medians[name]) : [] },
    ]);
    const levels = [{ value: 0.5, name: "chance" }];
    lines(figure.part("chart"), curves, {
      x,
      y: { ...SHARE_AXIS, title: "accuracy" },
      levels,
      legend: true,
      empty: "No seeds trained so far",
    });

    const clicks = runs.flatMap(({ click }) => click ?? []);
    const points = clicks.map((click, index) => [
      click,
      clicks.slice(0, index + 1).filter((each) => each === click).length,
    ]);
    const most = Math.max(6, ...points.map((point) => point[1]));
    const y = { title: "seeds that clicked here", domain: [0, most], format: count, ticks: [0, most] };
    lines(figure.part("clicks"), [{ points, style: "model", as: "dots", key: "click" }], {
      x,
      y,
      height: 261,
      empty: "No seed has clicked",
    });
  };
  sweepFigure(figure, draw, Object.keys(settings));
}
