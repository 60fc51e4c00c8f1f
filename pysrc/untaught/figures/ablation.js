import { bars } from "untaught/charts/bars.js";
import { make, part } from "untaught/shell/dom.js";
import { percent, signed } from "untaught/shell/format.js";

const FORMATS = { percent, hundredths: signed(2), thousandths: signed(3) };

/** @param {Figure<Payloads.ablation>} figure */
export default function ablation(figure) {
  const all = figure.part("columns");
  const draw = (/** @type {Payloads.ablation} */ { heads, columns }) => {
    const boxes = columns.map(({ key, title }) => {
      const chart = make("div", { className: "chart" });
      const box = make("div", {}, make("p", { className: "subtitle" }, title), chart);
      [chart.dataset.part, box.dataset.column] = ["chart", key];
      return box;
    });
    all.replaceChildren(...boxes);
    columns.forEach(({ title, style, format, least, values, worst }, index) => {
      const data = heads.map((name, head) => ({ name, value: values[head], strong: worst.includes(head) }));
      bars(part(boxes[index], "chart"), data, {
        title,
        style,
        format: FORMATS[format],
        domain: [Math.min(least, 0), Math.max(least, 0)],
      });
    });
  };
  figure.watch(draw, { follows: "rest" });
}
