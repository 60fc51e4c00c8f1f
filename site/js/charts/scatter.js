import { canvas, fit, label, mark, textWidth } from "./canvas.js";
import * as d3 from "./d3.js";

/**
 * Words as labelled points, each at the end of its trail.
 * @param {HTMLElement} element
 * @param {Payloads.embeddings} data
 */
export function scatter(element, { points, reach, sides }) {
  const [width, height] = [element.clientWidth, element.clientWidth < 420 ? 280 : 340];
  const x = d3.scaleLinear([-reach[0], reach[0]], [44, width - 44]);
  const y = d3.scaleLinear([-reach[1], reach[1]], [height - 34, 14]);
  const svg = canvas(
    element,
    height,
    `The embeddings of ${points.map(({ word }) => word).join(", ")}, as points`,
  );
  mark(svg, "rect", { width, height, rx: 8, class: "track" });
  mark(svg, "path", { d: `M${x(0)} 8V${height - 8}`, class: "gridline" });
  if (sides.length) {
    label(mark(svg, "g", { class: sides[0] }), `● ${sides[0]}`, 10, height - 14, "tint strong");
    label(mark(svg, "g", { class: sides[1] }), `■ ${sides[1]}`, width - 10, height - 14, "tint strong end");
  }
  /** @type {{x: number, y: number, half: number}[]} */
  const taken = [];
  const placed = points.map(({ word, style, trail }) => {
    const path = trail.map(([a, b]) => /** @type {[number, number]} */ ([x(a), y(b)]));
    const [cx, cy] = path[path.length - 1];
    const group = mark(svg, "g", {
      class: style,
      "data-word": word,
      "data-value": trail[trail.length - 1][0],
    });
    mark(mark(group, "g", { class: "faint" }), "path", { d: d3.line()(path), class: "line" });
    if (style === sides[1]) mark(group, "rect", { x: cx - 4, y: cy - 4, width: 8, height: 8, class: "dot" });
    else mark(group, "circle", { cx, cy, r: 4.5, class: "dot" });
    taken.push({ x: cx, y: cy, half: 3 });
    return { group, cx, cy, text: fit(word, 70) };
  });
  // Each label takes the nearest free place round its point.
  for (const { group, cx, cy, text } of placed) {
    const half = textWidth(text) / 2;
    const outward = cx < x(0) ? -1 : 1;
    const spots = [0, -13, 13, -26, 26, -39, 39, -52, 52].flatMap((down) =>
      [outward, -outward].map((side) => ({ x: cx + side * (half + 8), y: cy + down, half })),
    );
    const isFree = (/** @type {typeof spots[0]} */ spot) =>
      spot.x > half &&
      spot.x < width - half &&
      spot.y > 6 &&
      spot.y < height - 28 &&
      taken.every(
        (other) =>
          Math.abs(other.x - spot.x) > other.half + half + 1 ||
          Math.abs(other.y - spot.y) > (other.half > 3 ? 12.5 : 8),
      );
    const spot = spots.find(isFree);
    if (!spot) continue;
    taken.push(spot);
    if (Math.abs(spot.y - cy) > 13)
      mark(group, "path", {
        d: `M${cx} ${cy}L${spot.x - Math.sign(spot.x - cx) * (half + 1)} ${spot.y}`,
        class: "reference",
      });
    label(group, text, spot.x, spot.y, "middle tint");
  }
}
