import { fixed } from "../shell/format.js";
import { canvas, label, mark } from "./canvas.js";
import * as d3 from "./d3.js";
import { signedCells } from "./signed-cells.js";

/** @typedef {{rows: number[], columns: number[]}} Block each from its first to just past its last */

const [LEFT, TOP] = [36, 18];

/**
 * One page of a weight matrix as a heat map, with its heads ruled off and the selected block outlined.
 * @param {HTMLElement} element
 * @param {Data} data the `sheet` view
 * @param {Block} selected
 * @returns {(point: number[]) => number[]} from pixels to the nearest row and column of the matrix
 */
export function sheet(element, { weight, values, top, left, page, heads }, selected) {
  const [rows, columns] = [values.length, values[0].length];
  const across = Math.min((element.clientWidth - LEFT - 2) / page, 7.5);
  const down = Math.min((across * page) / rows, 24);
  const most = d3.quantile(values.flat().map(Math.abs), 0.99) || 1;
  const legend = TOP + across * page + 16;
  const svg = canvas(
    element,
    legend + 10,
    `${weight}: ${rows} rows and ${columns} columns, from row ${top}, column ${left}`,
  );
  const x = d3.scaleLinear([left, left + columns], [LEFT, LEFT + across * columns]).clamp(true);
  const y = d3.scaleLinear([top, top + rows], [TOP, TOP + down * rows]).clamp(true);

  signedCells(svg, values, { x: LEFT, y: TOP, across, down, most });
  for (const column of d3.range(left, left + columns, 16)) label(svg, String(column), x(column), 8, "axis");
  for (const row of d3.range(top, top + rows, 16)) label(svg, String(row), LEFT - 4, y(row) + 6, "axis end");
  const outline = (/** @type {Block} */ block, /** @type {string} */ style) => {
    const [[x0, x1], [y0, y1]] = [block.columns.map(x), block.rows.map(y)];
    if (x1 > x0 && y1 > y0)
      mark(svg, "rect", { x: x0, y: y0, width: x1 - x0, height: y1 - y0, class: style });
  };
  for (const head of heads) {
    outline(head, "baseline");
    const [[x0, x1], [y0, y1]] = [head.columns.map(x), head.rows.map(y)];
    if (x1 - x0 < 56 || y1 - y0 < 32) continue;
    const isColumn = head.rows[1] - head.rows[0] > head.columns[1] - head.columns[0];
    const [at, height] = isColumn ? [(x0 + x1) / 2 + 4, 8] : [LEFT / 2 - 2, (y0 + y1) / 2 + 4];
    label(mark(svg, "g", { "data-head": head.name }), head.name, at, height, "strong middle");
  }
  outline(selected, "outline");

  signedCells(svg, [d3.range(-1, 1.01, 0.2)], { x: LEFT + 60, y: legend - 6, across: 10, down: 12, most: 1 });
  const end = most > 999 ? most.toExponential(0) : fixed(2)(most);
  label(svg, `−${end}`, LEFT + 55, legend, "axis end");
  label(svg, `+${end}`, LEFT + 175, legend, "axis");
  return ([px, py]) => [
    Math.min(Math.floor(y.invert(py)), top + rows - 1),
    Math.min(Math.floor(x.invert(px)), left + columns - 1),
  ];
}
