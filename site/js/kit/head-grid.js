import { canvas, label, mark, textWidth } from "../charts/canvas.js";
import * as d3 from "../charts/d3.js";

const [LEFT, TOP, LARGEST_CELL] = [24, 34, 36];
const WRITTEN = 6;

/**
 * A number for every head, a row for each layer. The few largest are written out, where there is room.
 * @param {HTMLElement} element
 * @param {number[][]} values
 * @param {object} options
 * @param {string} options.description
 * @param {(value: number) => string} options.format
 * @param {number} [options.most] the size that gets the full colour
 * @param {string} [options.style] one hue, where no value is negative
 * @param {string[]} [options.crossed]
 */
export function headGrid(element, values, { description, format, most, style, crossed = [] }) {
  const width = Math.min((element.clientWidth - LEFT) / values[0].length, LARGEST_CELL);
  const [height, left] = [
    Math.max(Math.min(width, 26), 24),
    (element.clientWidth + LEFT - width * values[0].length) / 2,
  ];
  const cells = values.flatMap((row, layer) =>
    row.map((value, head) => {
      const box = { x: left + width * head, y: TOP + height * layer, width, height };
      return { name: `L${layer}H${head}`, layer, head, value, ...box };
    }),
  );
  const largest = cells.toSorted((a, b) => Math.abs(b.value) - Math.abs(a.value)).slice(0, WRITTEN);
  const full = most ?? (Math.abs(largest[0].value) || 1);
  const told = largest.map(({ name, value }) => `${name} ${format(value)}`).join(", ");
  const svg = canvas(element, TOP + height * values.length + 2, `${description}. The largest: ${told}`);
  label(svg, "layer ↓  head →", left + (width * values[0].length) / 2, 7, "axis middle");
  for (const head of d3.range(values[0].length))
    label(svg, `${head}`, left + width * (head + 0.5), TOP - 9, "axis middle");
  for (const layer of d3.range(values.length))
    label(svg, `${layer}`, left - 5, TOP + height * (layer + 0.5), "axis end");
  for (const cell of cells) {
    const { name, value, x, y } = cell;
    const hue = style ?? (value < 0 ? "negative" : "positive");
    const group = mark(svg, "g", { class: hue, "data-cell": name, "data-value": value });
    const box = { x: x + 1, y: y + 1, width: width - 2, height: height - 2, rx: 3 };
    mark(group, "rect", { ...box, class: "track" });
    mark(group, "rect", { ...box, class: "bar", "fill-opacity": 0.65 * Math.min(Math.abs(value) / full, 1) });
    // Where a number does not fit, its sign still does, so that colour is not the only cue.
    const short = textWidth(format(value)) < width - 3 ? format(value) : format(value)[0];
    const text = crossed.includes(name)
      ? "✕"
      : largest.includes(cell) && Math.abs(value) > full / 5
        ? short
        : "";
    if (text) label(group, text, x + width / 2, y + height / 2, "middle");
  }
  return cells;
}
