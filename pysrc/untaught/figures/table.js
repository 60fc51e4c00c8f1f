import { canvas } from "untaught/charts/canvas.js";
import * as d3 from "untaught/charts/d3.js";
import { heat } from "untaught/charts/heat.js";
import { signedCells } from "untaught/charts/signed-cells.js";
import { tell } from "untaught/shell/dom.js";
import { percent, signed } from "untaught/shell/format.js";

/** @param {Figure<Payloads.table>} figure */
export default function table(figure) {
  figure.watch((payload) => {
    const { players, heads, looks, static: rows } = payload;
    /** @type {(name: "rule" | "copy" | "truth" | "behaviour" | "left", axes: string[], most?: number) => void} */
    const draw = (name, axes, most) =>
      heat(figure.part(name), players, payload[name], {
        description: figure.part(name).previousElementSibling.textContent,
        axes,
        most,
        format: signed(2),
      });

    const weights = figure.part("static");
    const size = Math.min(weights.clientWidth / rows[0].length, 6);
    const svg = canvas(weights, size * rows.length, `The output weights of ${heads[0]}`);
    signedCells(svg, rows, {
      x: 0,
      y: 0,
      across: size,
      down: size,
      most: d3.quantile(rows.flat().map(Math.abs), 0.99) ?? 1,
    });
    const looking = heads.map((head, index) => `${head} ${percent(looks[index])}`).join(", ");
    tell(
      figure.part("story"),
      `${heads[0]} writes through these ${rows.length} rows of weights, which look like static. Attention on the caller’s name: ${looking}. So multiply out what ${heads.length > 1 ? "these heads write when they read" : "it writes when it reads"} each name:`,
    );
    tell(figure.part("rule-title"), `The rule: ${heads.join(" + ")}`);
    tell(figure.part("copy-title"), `The copy: ${payload.copy_head}`);
    // On the scale of the finished table, so that rewinding shows it fade.
    draw("rule", ["reads", "pushes"], payload.scales[0]);
    draw("copy", ["reads", "pushes"], payload.scales[1]);
    draw("truth", ["caller", "calls"]);
    const most = d3.max(payload.behaviour.flat(), Math.abs);
    draw("behaviour", ["caller", "name"], most);
    draw("left", ["caller", "name"], most);
  });
}
