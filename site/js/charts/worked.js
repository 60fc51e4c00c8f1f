import { fixed, percent } from "../shell/format.js";
import { canvas, fit, label, mark, widest } from "./canvas.js";
import * as d3 from "./d3.js";
import { signedCells } from "./signed-cells.js";

const ROW = 24;
const MOST_WORDS = 10; // those with the largest shares; room is kept for them all, so that the page does not move

/**
 * softmax(QKᵀ/√d)V as a table: one row a word, read from left to right.
 * @param {HTMLElement} element
 * @param {Payloads.Worked} data
 */
export function worked(element, { words, query, keys, products, scores, shares, values, mix }) {
  const width = element.clientWidth;
  const wide = width > 560;
  const names = Math.min(Math.max(widest(words), 52), 90) + 8;
  const strip = Math.min((width - names - (wide ? 290 : 140)) / 2, 240);
  const column = (width - names - 2 * strip) / (wide ? 4 : 3);
  const at = (/** @type {number} */ index) => names + strip + column * index - 6;
  const [valuesAt, top] = [width - strip, 3 * ROW + 4];
  const rows = d3
    .range(words.length)
    .sort((a, b) => shares[b] - shares[a])
    .slice(0, MOST_WORDS)
    .sort((a, b) => a - b);
  const pitch = Math.min((ROW * MOST_WORDS) / rows.length, 40);
  const summary = words.map((/** @type {string} */ word, /** @type {number} */ row) => {
    return `${word}: score ${fixed(2)(scores[row])}, share ${percent(shares[row])}`;
  });
  const svg = canvas(element, top + ROW * (MOST_WORDS + 1) + 10, summary.join("; "));

  /** @type {(vector: number[], x: number, y: number, among: number[]) => void} */
  const vector = (vector, x, y, among) =>
    signedCells(svg, [vector], {
      x,
      y: y - 9,
      across: strip / vector.length,
      down: 18,
      most: d3.max(among, Math.abs) ?? 1,
    });

  label(svg, "the last token’s query, Q", names, 8, "strong");
  vector(query, names, ROW + 4, query);
  const heading = top - 14;
  label(svg, wide ? "each word’s key, K" : "key, K", names, heading, "strong");
  label(svg, "Q·K", at(1), heading, "strong end");
  label(
    svg,
    wide ? `÷ √${query.length}` : `÷ ${fixed(0)(Math.sqrt(query.length))}`,
    at(2),
    heading,
    "strong end",
  );
  label(svg, wide ? "softmax" : "share", at(3), heading, "strong end");
  label(svg, wide ? "each word’s value, V" : "value, V", valuesAt, heading, "strong");

  rows.forEach((row, line) => {
    const y = top + pitch * (line + 0.5) - 4;
    label(svg, fit(words[row], names - 8), names - 8, y, "end");
    vector(keys[row], names, y, keys.flat());
    label(svg, fixed(wide ? 2 : 1)(products[row]), at(1), y, "end");
    label(svg, fixed(wide ? 2 : 1)(scores[row]), at(2), y, "end");
    const share = mark(svg, "g", {
      class: "attention",
      "data-share": shares[row],
      "data-score": scores[row],
    });
    label(share, percent(shares[row]), at(3), y, "end tint");
    if (wide)
      mark(share, "rect", {
        x: at(3) + 6,
        y: y - 7,
        width: (column - 12) * shares[row],
        height: 14,
        class: "bar",
      });
    vector(values[row], valuesAt, y, values.flat());
  });
  const end = top + pitch * rows.length;
  mark(svg, "path", { d: `M${valuesAt} ${end}H${width}`, class: "baseline" });
  label(svg, "the values, mixed", valuesAt - 8, end + 16, "end strong");
  vector(mix, valuesAt, end + 16, values.flat());
}
