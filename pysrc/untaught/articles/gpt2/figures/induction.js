import { bars } from "untaught/charts/bars.js";
import * as d3 from "untaught/charts/d3.js";
import { headGrid } from "untaught/kit/head-grid.js";
import { hundredths, percent } from "untaught/shell/format.js";

/** @param {ModelFigure<Payloads.gpt2.induction>} figure */
export default function induction(figure) {
  /** @type {Payloads.induction.roles | undefined} */
  const toy = figure.placing.options?.beside;
  const options = {
    description: "Attention on what came next",
    format: hundredths,
    most: 1,
    style: "attention",
  };
  figure.watch(({ scores, copying }) => {
    const layers = d3.group(toy?.charts[2].curves ?? [], ({ name }) => name.split("H")[0]);
    const ends = [...layers.values()].map((heads) => heads.map(({ points }) => points[points.length - 1][1]));
    if (toy) headGrid(figure.part("toy"), ends, options);
    headGrid(figure.part("chart"), scores, options);
    const data = Object.entries(copying).map(([name, value]) => ({ name, value }));
    bars(figure.part("copying"), data, { title: "Tokens copied", format: percent, style: "copy" });
  });
}
