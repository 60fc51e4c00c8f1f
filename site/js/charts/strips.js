import { canvas, fit, label, widest } from "./canvas.js";
import * as d3 from "./d3.js";
import { signedCells } from "./signed-cells.js";

/**
 * Lists of numbers, one under another, each as a strip of shades.
 * @param {HTMLElement} element
 * @param {Payloads.Row[]} rows
 */
export function strips(element, rows) {
  const isNarrow = element.clientWidth < 520;
  const [left, pitch] = isNarrow ? [0, 42] : [Math.min(widest(rows.map((row) => row.label)), 220) + 10, 28];
  const width = Math.min(element.clientWidth - left - 62, 640);
  const svg = canvas(element, pitch * rows.length, rows.map((row) => `${row.label} ${row.note}`).join(", "));
  rows.forEach(({ label: text, values, note }, index) => {
    const y = pitch * (index + 1) - 23;
    label(
      svg,
      fit(text, isNarrow ? width : left - 8),
      isNarrow ? 0 : left - 8,
      isNarrow ? y - 9 : y + 9,
      isNarrow ? "" : "end",
    );
    signedCells(svg, [values], {
      x: left,
      y,
      across: width / values.length,
      down: 18,
      most: d3.max(values, Math.abs) ?? 1,
    });
    label(svg, note, left + width + 8, y + 9, "strong");
  });
}
