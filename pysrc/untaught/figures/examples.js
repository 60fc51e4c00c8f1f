import { tile } from "untaught/kit/tiles.js";
import { make } from "untaught/shell/dom.js";

/** @param {Figure<Payloads.examples>} figure */
export default function examples(figure) {
  let draw = 0;
  figure.part("more").onclick = () => {
    draw += 1;
    figure.engine.update();
  };
  const show = (/** @type {Payloads.examples} */ payload) =>
    figure
      .part("examples")
      .replaceChildren(...payload.examples.map((tokens) => make("li", { dir: "auto" }, ...tokens.map(tile))));
  figure.watch(show, { args: () => ({ draw: draw || undefined }) });
}
