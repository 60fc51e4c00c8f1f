import { grid } from "untaught/charts/grid.js";
import { hundredths } from "untaught/shell/format.js";

/** @param {Figure<Payloads.swap>} figure */
export default function swap(figure) {
  figure.watch(({ players, probs, outlined }) => {
    grid(
      figure.part("chart"),
      { rows: players, columns: players, cells: probs },
      {
        rowTitle: "caller",
        columnTitle: "chance given to each name, %",
        format: hundredths,
        most: Math.max(...probs.flat(), 0.15),
        outlined: (row, column) => outlined[row] === column,
      },
    );
  });
}
