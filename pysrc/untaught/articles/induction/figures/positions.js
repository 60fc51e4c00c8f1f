import * as d3 from "untaught/charts/d3.js";
import { lines } from "untaught/charts/lines.js";
import { fixed } from "untaught/shell/format.js";

/** @param {Figure<Payloads.induction.positions>} figure */
export default function positions(figure) {
  figure.watch(({ words, model, floor }) => {
    const along = (/** @type {number[]} */ values) => values.map((value, at) => [at, value]);
    const series = [
      { name: "a perfect player", style: "truth dashed", key: "floor", points: along(floor) },
      { name: "model", style: "model", key: "model", points: along(model) },
    ];
    const x = {
      title: "the token to be guessed, in one such example",
      domain: [0, words.length - 1],
      ticks: d3.range(words.length),
      format: (/** @type {number} */ at) => words[at],
    };
    const y = {
      title: "surprise, nats",
      domain: [0, Math.max(4, Math.ceil(Math.max(...model)))],
      format: fixed(0),
    };
    lines(figure.part("chart"), series, { x, y, legend: true });
  });
}
