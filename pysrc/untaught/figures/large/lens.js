import { bars } from "untaught/charts/bars.js";
import { wirePrompt } from "untaught/kit/prompting.js";
import { percent } from "untaught/shell/format.js";

/** @param {ModelFigure<Payloads.lens>} figure */
export default function lens(figure) {
  const draw = (/** @type {Payloads.lens} */ { stages, tops }) => {
    const data = tops.map(({ id, word, p }, stage) => {
      const strong = id === tops.at(-1)?.id;
      return { name: word, before: stages[stage], value: p, strong, style: strong ? "model" : "truth" };
    });
    bars(figure.part("chart"), data, {
      title: "The top guess after each layer",
      format: percent,
      names: 140,
    });
  };
  figure.watch(draw, { args: wirePrompt(figure).args });
}
