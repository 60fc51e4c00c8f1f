import { chip, wirePrompt } from "untaught/kit/prompting.js";

/** @param {ModelFigure<Payloads.large.tokens>} figure */
export default function tokens(figure) {
  /** @type {{text?: string}} */
  const own = {};
  wirePrompt(figure, own);
  figure.watch(
    ({ words, ids }) =>
      figure.part("tokens").replaceChildren(...words.map((word, at) => chip(word, `${ids[at]}`))),
    { args: () => (figure.engine.isLive ? own : {}) },
  );
}
