import * as d3 from "untaught/charts/d3.js";
import { seats } from "untaught/charts/seats.js";
import { say } from "untaught/shell/dom.js";

/** @param {Figure<Payloads.clockwork.circle>} figure */
export default function circle(figure) {
  const draw = (/** @type {Payloads.clockwork.circle} */ { players, table, round }) => {
    const calls = table.map((odds, from) => ({ from, to: d3.maxIndex(odds), broken: false }));
    seats(figure.part("chart"), players, calls);
    say(figure.part("round"), round.replaceAll("<SEP> ", "<SEP>\n").replace(" ", "\n"));
  };
  figure.watch(draw, { follows: "run" });
}
