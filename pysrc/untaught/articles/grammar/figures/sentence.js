import { arcs } from "untaught/charts/arcs.js";
import { sequenceOf } from "untaught/kit/pointing.js";
import { verbBars } from "untaught/kit/verbs.js";

/** @param {Figure<Payloads.grammar.sentence>} figure */
export default function sentence(figure) {
  const draw = (/** @type {Payloads.grammar.sentence} */ { words, lanes, subject, guess, probs }) => {
    const chart = figure.part("arcs");
    const height = (chart.clientWidth < 420 ? 50 : 76) + 30 * lanes.length;
    arcs(
      chart,
      { words, lanes },
      { height, shares: true, roles: [{ at: subject, name: "subject", style: "subject" }] },
    );
    verbBars(figure.part("guess"), probs, guess);
  };
  figure.watch(draw, { args: () => sequenceOf(figure.engine) });
}
