import { heat } from "untaught/charts/heat.js";
import { sequenceOf } from "untaught/kit/pointing.js";
import { find, make, tell } from "untaught/shell/dom.js";

/** @param {Figure<Payloads.maps>} figure */
export default function maps(figure) {
  const all = figure.part("maps");
  const draw = (/** @type {Payloads.maps} */ { words, maps: each }) => {
    if (all.children.length !== each.length)
      all.replaceChildren(
        ...each.map(() =>
          make("div", {}, make("p", { className: "subtitle" }), make("div", { className: "chart" })),
        ),
      );
    const names = words.map((word) => (word === "<BOS>" ? "▸" : word));
    each.forEach(({ name, shares }, index) => {
      tell(find(all.children[index], "p"), name);
      heat(find(all.children[index], ".chart"), names, shares, {
        description: `The attention of ${name}`,
        axes: ["from", "looks at"],
        most: 1,
        style: "attention",
      });
    });
  };
  figure.watch(draw, { args: () => sequenceOf(figure.engine) });
}
