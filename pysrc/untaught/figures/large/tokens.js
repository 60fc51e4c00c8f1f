import { chip, wirePrompt } from "untaught/kit/prompting.js";

/** @param {ModelFigure<Payloads.large.tokens>} figure */
export default function tokens(figure) {
  const draw = (/** @type {Payloads.large.tokens} */ { words, spaced, ids }) => {
    const chips = words.map((word, at) => chip(`${spaced[at] ? "␣" : ""}${word}`, `${ids[at]}`));
    figure.part("tokens").replaceChildren(...chips);
  };
  figure.watch(draw, { args: wirePrompt(figure, { seesHeads: false }).args });
}
