import { walk as drawWalk } from "untaught/charts/walk.js";
import { watchPosition } from "untaught/kit/pointing.js";
import { say } from "untaught/shell/dom.js";
import { fixed, formats } from "untaught/shell/format.js";

/** @param {Figure<Payloads.walk>} figure */
export default function walk(figure) {
  const chart = figure.part("chart");
  // Not on click: while training, the cell is redrawn between press and release.
  chart.onpointerup = (/** @type {Data} */ { target }) => {
    const cell = target.closest("[data-position]");
    if (cell) figure.engine.point({ position: Number(cell.dataset.position) });
  };
  watchPosition(figure, (payload) => {
    const at = payload.place.position;
    drawWalk(chart, payload);
    const guess = `“${payload.guesses[at]}”, at ${formats.tenths(payload.probs[at])}`;
    say(
      figure.part("verdict"),
      `Here the top guess is ${guess}. The entropy is ${fixed(2)(payload.entropies[at])} nats.`,
    );
  });
}
