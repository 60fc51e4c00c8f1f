import { canvas, fit, label, mark, textWidth, widest } from "./canvas.js";
import * as d3 from "./d3.js";

const DEEPEST = 0.5; // the numbers stay legible on every shade

/**
 * A table of numbers, each cell shaded by its size. A null cell has not been measured.
 * @param {HTMLElement} element
 * @param {{rows: string[], columns: string[], cells: (number | null)[][]}} data
 * @param {object} options
 * @param {string} options.rowTitle
 * @param {string} options.columnTitle
 * @param {(value: number) => string} options.format
 * @param {number} [options.most] the value that gets the full colour
 * @param {string} [options.style]
 * @param {(row: number, column: number) => boolean} [options.outlined]
 * @param {(row: number, column: number) => string} [options.note] a second line in a cell
 */
export function grid(element, { rows, columns, cells }, options) {
  const { rowTitle, columnTitle, format, most = 1, style = "model", outlined, note } = options;
  const width = element.clientWidth;
  const left = Math.min(Math.max(widest(rows), textWidth(rowTitle)) + 8, width * 0.36);
  const [across, down] = [Math.min((width - left - 1) / columns.length, 110), note ? 40 : 24];
  const upright = widest(columns) > across - 3;
  const headings = upright ? Math.min(widest(columns), 96) + 8 : 18;
  const top = 20 + headings;
  const description = rows.map((name, row) => {
    const largest = d3.maxIndex(cells[row], (value) => value ?? undefined);
    return largest < 0
      ? `${name}: not measured`
      : `${name}: most at ${columns[largest]}, ${format(cells[row][largest] ?? 0)}`;
  });
  const svg = canvas(
    element,
    top + down * rows.length + 1,
    `${rowTitle} by ${columnTitle}. ${description.join(". ")}`,
  );

  label(svg, columnTitle, left + (across * columns.length) / 2, 8, "axis middle");
  label(svg, fit(rowTitle, left - 6), left - 6, top - 10, "axis end");
  columns.forEach((name, column) => {
    const middle = left + across * (column + 0.5);
    if (!upright) label(svg, name, middle, top - 10, "middle");
    else
      label(svg, fit(name, headings - 7), 0, 0).attr(
        "transform",
        `translate(${middle} ${top - 5})rotate(-90)`,
      );
  });
  rows.forEach((name, row) => {
    const y = top + down * row;
    label(svg, fit(name, left - 7), left - 6, y + down / 2, "end");
    cells[row].forEach((value, column) => {
      const [x, strength] = [left + across * column, Math.min(Math.abs(value ?? 0) / most, 1)];
      const cell = mark(svg, "g", { class: style, "data-cell": `${row},${column}`, "data-value": value });
      const box = { x: x + 1, y: y + 1, width: across - 2, height: down - 2, rx: 2 };
      mark(cell, "rect", { ...box, class: "track" });
      if (value === null) return;
      mark(cell, "rect", { ...box, class: "bar", "fill-opacity": DEEPEST * strength });
      if (outlined?.(row, column)) mark(cell, "rect", { ...box, class: "outline" });
      cell.append("title").text(`${name}, ${columns[column]}: ${format(value)}`);
      const texts = [format(value), note?.(row, column) ?? ""].filter(
        (text) => text && textWidth(text) < across - 2,
      );
      texts.forEach((text, line) => {
        const middle = y + down / 2 + 15 * (line - (texts.length - 1) / 2);
        label(cell, text, x + across / 2, middle, `middle ${strength < 0.01 ? "axis" : ""}`);
      });
    });
  });
}
