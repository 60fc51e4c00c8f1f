import { canvas, fit, label, mark, widest } from "./canvas.js";
import * as d3 from "./d3.js";
import { signedCells } from "./signed-cells.js";

/**
 * A square table as shades alone, for its pattern and not its digits.
 * @param {HTMLElement} element
 * @param {string[]} names of its rows, and of its columns
 * @param {number[][]} cells
 * @param {object} options
 * @param {string} options.description
 * @param {string[]} options.axes what the rows are, and what the columns are
 * @param {number} [options.most] the size that gets the full colour
 * @param {number[]} [options.outlined] for each row, a column; none if it is negative
 * @param {string} [options.style] one hue for every cell, where none is negative
 * @param {(value: number) => string} [options.format] for the tooltips
 */
export function heat(element, names, cells, { description, axes, most, outlined = [], style, format }) {
  const room = Math.min(widest(names), 48) + 6;
  const size = Math.min((element.clientWidth - room - 1) / names.length, 30);
  const upright = widest(names) > size - 2;
  const [left, top] = [
    room + Math.max((element.clientWidth - room - size * names.length) / 2 - 12, 0),
    16 + (upright ? room : 18),
  ];
  const svg = canvas(element, top + size * names.length + 2, description);
  label(svg, `${axes[0]} ↓  ${axes[1]} →`, left + (size * names.length) / 2, 7, "axis middle");
  const every = Math.ceil(12.5 / size);
  for (const index of d3.range(0, names.length, every)) {
    const [name, along] = [fit(names[index], room - 5), size * (index + 0.5)];
    label(svg, name, left - 5, top + along, "end");
    if (upright) label(svg, name, 0, 0).attr("transform", `translate(${left + along} ${top - 4})rotate(-90)`);
    else label(svg, name, left + along, top - 10, "middle");
  }
  const full = most ?? d3.max(cells.flat(), Math.abs) ?? 1;
  signedCells(mark(svg, "g", { class: style && `${style} fired` }), cells, {
    x: left,
    y: top,
    across: size,
    down: size,
    most: full,
  });
  cells.forEach((values, row) => {
    values.forEach((value, column) => {
      const isOutlined = outlined[row] === column;
      if (!format && !isOutlined) return;
      const box = { x: left + size * column, y: top + size * row, width: size, height: size };
      const cell = mark(svg, "rect", {
        ...box,
        class: isOutlined ? "outline" : "hit",
        "data-cell": `${row},${column}`,
        "data-value": value,
      });
      if (format) cell.append("title").text(`${names[row]}, ${names[column]}: ${format(value)}`);
    });
  });
}
