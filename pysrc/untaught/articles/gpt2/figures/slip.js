import { bars } from "untaught/charts/bars.js";
import { fillTable } from "untaught/shell/dom.js";
import { percent } from "untaught/shell/format.js";

/** @param {ModelFigure<Payloads.gpt2.slip>} figure */
export default function slip(figure) {
  /** @type {Payloads.grammar.constructions | undefined} */
  const toy = figure.placing.options?.beside;
  figure.watch(({ accuracies, examples }) => {
    const own = Object.entries(accuracies).map(([name, value]) => ({ name, value }));
    const toys = (toy?.shapes ?? []).map(({ name, accuracy }) => ({ name, value: accuracy }));
    bars(figure.part("toy"), toys, { title: "The toy’s accuracy", format: percent, style: "truth" });
    bars(figure.part("chart"), own, { title: "Accuracy", format: percent, style: "trap" });
    fillTable(figure.part("examples"), Object.entries(examples));
  });
}
