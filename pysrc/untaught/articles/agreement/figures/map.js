import * as d3 from "untaught/charts/d3.js";
import { grid } from "untaught/charts/grid.js";
import { sweepFigure } from "untaught/kit/sweep.js";
import { hundredths, percent } from "untaught/shell/format.js";

/** @param {Figure<Payloads.agreement.map>} figure */
export default function map(figure) {
  const draw = (/** @type {Payloads.agreement.map} */ { traps, heads, cells }) => {
    const note = (/** @type {number} */ row, /** @type {number} */ column) => {
      const [low, high] = [Math.min, Math.max].map((pick) => hundredths(pick(...cells[row][column])));
      return low === high ? "" : `${low}–${high}`;
    };
    const means = cells.map((row) =>
      row.map((seeds) => (seeds.length ? d3.sum(seeds) / seeds.length : null)),
    );
    grid(
      figure.part("chart"),
      { rows: heads.map(String), columns: traps.map(percent), cells: means },
      { rowTitle: "heads", columnTitle: "trap rate in training", format: percent, style: "trap", note },
    );
  };
  sweepFigure(figure, draw, ["seed", "fronted", "values"]);
}
