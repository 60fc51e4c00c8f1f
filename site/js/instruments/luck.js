// Many agreement runs at once, trained apart from the reader's own.
import { grid } from "../charts/grid.js";
import { lines } from "../charts/lines.js";
import { part, responsive, say } from "../shell/dom.js";
import { count, percent } from "../shell/format.js";
import { wireJob } from "../shell/job.js";
import { preview } from "../shell/view.js";
import { ACCURACIES, ACCURACY_FRAME } from "./accuracy.js";
import { examplesAxis } from "./history.js";

/** @type {Instrument} */
export function seeds(figure, engine) {
  const x = examplesAxis(engine.page.frame);
  const show = responsive(figure, (/** @type {{runs: Data[], medians?: Data, summary?: string}} */ found) => {
    const { runs, medians, summary } = found;
    const curves = ACCURACIES.flatMap(({ metric, name, style }) => [
      ...runs.map((run) => ({
        points: d3.zip(run.examples, run[metric]),
        style: `${style} faint`,
        key: metric,
      })),
      { name, style, points: medians ? d3.zip(medians.examples, medians[metric]) : [] },
    ]);
    const empty = "No seeds trained so far";
    lines(part(figure, "chart"), curves, { ...ACCURACY_FRAME, x, legend: true, empty });

    const clicks = runs.flatMap(({ click }) => click ?? []);
    const points = clicks.map((click, index) => [
      click,
      clicks.slice(0, index + 1).filter((c) => c === click).length,
    ]);
    const most = Math.max(6, ...points.map((point) => point[1]));
    const y = { title: "seeds that clicked here", domain: [0, most], format: count, ticks: [0, most] };
    lines(part(figure, "clicks"), [{ points, style: "model", as: "dots", key: "click" }], {
      x,
      y,
      height: 261,
      empty: points.length ? "" : "Each seed’s click will be marked here",
    });
    say(part(figure, "verdict"), summary ?? "");
  });
  show({ runs: [] });
  wireJob(figure, engine, "seeds", { show, uses: Object.keys(engine.page.settings) });
}

/** @type {Instrument} */
export function map(figure, engine) {
  const show = responsive(
    figure,
    (/** @type {{traps: number[], heads: number[], cells: Data[][]}} */ found) => {
      const cells = found.cells.map((row) => row.map((cell) => cell?.mean ?? null));
      const note = (/** @type {number} */ row, /** @type {number} */ column) => {
        const { low, high } = found.cells[row][column];
        return high - low < 0.005 ? "" : `${Math.round(100 * low)}–${Math.round(100 * high)}`;
      };
      grid(
        part(figure, "chart"),
        { rows: found.heads.map(String), columns: found.traps.map(percent), cells },
        { rowTitle: "heads", columnTitle: "trap rate in training", format: percent, style: "trap", note },
      );
    },
  );
  show(preview(figure, "map"));
  wireJob(figure, engine, "map", { show, uses: ["seed", "fronted", "values"] });
}
