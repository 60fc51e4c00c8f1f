import { bars } from "untaught/charts/bars.js";
import { percent } from "untaught/shell/format.js";

/** @param {Figure<Payloads.agreement.fronted>} figure */
export default function fronted(figure) {
  const draw = (/** @type {Payloads.agreement.fronted} */ { accuracy }) => {
    const data = Object.entries(accuracy).map(([name, value]) => ({
      name,
      value,
      style: name.split(" ")[1],
    }));
    bars(figure.part("chart"), data, { title: "Accuracy", format: percent });
  };
  figure.watch(draw, { follows: "rest" });
}
