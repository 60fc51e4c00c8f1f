import { arcs } from "untaught/charts/arcs.js";
import { bars } from "untaught/charts/bars.js";
import { sequenceOf } from "untaught/kit/pointing.js";
import { formats } from "untaught/shell/format.js";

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
