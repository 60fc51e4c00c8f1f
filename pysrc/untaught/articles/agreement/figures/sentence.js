import { arcs } from "untaught/charts/arcs.js";
import { bars } from "untaught/charts/bars.js";
import { sequenceOf } from "untaught/kit/pointing.js";
import { formats } from "untaught/shell/format.js";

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
    const verbs = ["is", "are"].map((verb, index) => ({
      name: `p(${verb})`,
      value: probs[index],
      strong: verb === guess,
    }));
    const rest = { name: "other words", value: probs[2], style: "truth" };
    bars(figure.part("guess"), [...verbs, rest], { title: "The guess", format: formats.tenths });
  };
  figure.watch(draw, { args: () => sequenceOf(figure.engine) });
}
