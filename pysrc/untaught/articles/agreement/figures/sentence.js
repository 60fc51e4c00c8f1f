import { arcs } from "untaught/charts/arcs.js";
import { sequenceOf } from "untaught/kit/pointing.js";
import { verbBars } from "untaught/kit/verbs.js";

/** @param {Figure<Payloads.agreement.sentence>} figure */
export default function sentence(figure) {
  const draw = (/** @type {Payloads.agreement.sentence} */ { words, lanes, subject, near, guess, probs }) => {
    const roles = [
      { at: subject, name: "subject", style: "subject" },
      { at: near, name: "near noun", style: "truth dotted" },
    ];
    const chart = figure.part("arcs");
    const height = (chart.clientWidth < 420 ? 76 : 130) + (lanes.length > 1 ? 24 * lanes.length - 30 : 0);
    arcs(chart, { words, lanes }, { height, shares: true, roles });
    verbBars(figure.part("guess"), probs, guess);
  };
  figure.watch(draw, { args: () => sequenceOf(figure.engine) });
}
