import { bars } from "untaught/charts/bars.js";
import { promptOf } from "untaught/kit/prompting.js";
import { say } from "untaught/shell/dom.js";
import { percent } from "untaught/shell/format.js";

const QUOTED = 80;

/** @param {ModelFigure<Payloads.lens>} figure */
export default function lens(figure) {
  const draw = (/** @type {Payloads.lens} */ { text, stages, tops }) => {
    const data = tops.map(({ id, word, p }, stage) => {
      const strong = id === tops.at(-1)?.id;
      return { name: word, before: stages[stage], value: p, strong, style: strong ? "model" : "truth" };
    });
    say(figure.part("text"), `${text.length > QUOTED ? "…" : ""}${text.slice(-QUOTED)} ___`);
    bars(figure.part("chart"), data, {
      title: "The top guess after each layer",
      format: percent,
      names: 140,
    });
  };
  figure.watch(draw, { args: () => promptOf(figure.engine) });
}
