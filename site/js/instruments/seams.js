import { bars } from "../charts/bars.js";
import { part, say } from "../shell/dom.js";
import { percent } from "../shell/format.js";

/** @type {Instrument} */
export function fronted(figure, engine) {
  const draw = (/** @type {Data} */ { accuracy, verdict }) => {
    const data = Object.entries(accuracy).map(([name, value]) => ({
      name,
      value,
      style: name.split(" ")[1],
    }));
    bars(part(figure, "chart"), data, { title: "Accuracy", format: percent });
    say(part(figure, "verdict"), verdict);
  };
  engine.watch(figure, "fronted", draw, { follows: "rest" });
}

/** @type {Instrument} */
export function influence(figure, engine) {
  const draw = (/** @type {Data} */ data) => {
    for (const [measure, style] of Object.entries({ attention: "attention", influence: "model" })) {
      const nouns = [
        { name: "subject", value: data[`subject_${measure}`] },
        { name: "near noun", value: data[`near_${measure}`] },
      ];
      bars(part(figure, measure), nouns, { title: measure, format: percent, style });
    }
    say(part(figure, "verdict"), data.verdict);
  };
  engine.watch(figure, "influence", draw, { follows: "rest" });
}
