import { mark } from "./canvas.js";

const SHADES = 12;

/**
 * A block of numbers as cells coloured by sign and size. Cells of one shade share a path, which keeps
 * thousands of them quick to draw.
 * @param {Canvas} svg
 * @param {number[][]} values
 * @param {{x: number, y: number, across: number, down: number, most: number}} layout
 */
export function signedCells(svg, values, { x, y, across, down, most }) {
  /** @type {Map<number, string>} */
  const paths = new Map();
  mark(svg, "rect", { x, y, width: across * values[0].length, height: down * values.length, class: "track" });
  values.forEach((row, r) => {
    row.forEach((value, c) => {
      const shade = Math.round(SHADES * Math.max(-1, Math.min(1, value / (most || 1))));
      const corner = `M${(x + across * c).toFixed(2)} ${(y + down * r).toFixed(2)}`;
      if (shade) paths.set(shade, `${paths.get(shade) ?? ""}${corner}h${across}v${down}h${-across}z`);
    });
  });
  for (const [shade, d] of paths) {
    mark(svg, "path", {
      d,
      class: `bar ${shade > 0 ? "positive" : "negative"}`,
      "fill-opacity": Math.abs(shade) / SHADES,
    });
  }
}
