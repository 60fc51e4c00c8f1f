import { bars } from "untaught/charts/bars.js";
import { percent } from "untaught/shell/format.js";

/** @param {Figure<Payloads.agreement.influence>} figure */
export default function influence(figure) {
  const draw = (/** @type {Payloads.agreement.influence} */ { found }) => {
    for (const [measure, style] of Object.entries({ attention: "attention", influence: "model" })) {
      const nouns = [
        { name: "subject", value: found[`subject_${measure}`] },
        { name: "near noun", value: found[`near_${measure}`] },
      ];
      bars(figure.part(measure), nouns, { title: measure, format: percent, style });
    }
  };
  figure.watch(draw, { follows: "rest" });
}
