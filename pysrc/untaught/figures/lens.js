import { grid } from "untaught/charts/grid.js";
import { drawGuesses, watchPosition } from "untaught/kit/pointing.js";
import { percent } from "untaught/shell/format.js";

/** @param {Figure<Payloads.lens>} figure */
export default function lens(figure) {
  watchPosition(figure, ({ tokens, stages, probs, guesses }) => {
    const options = {
      rowTitle: "token",
      columnTitle: "the guess if the model stopped after",
      format: percent,
      most: 0.4,
    };
    grid(figure.part("chart"), { rows: tokens, columns: stages, cells: probs }, options);
    drawGuesses(figure.part("guess"), guesses);
  });
}
