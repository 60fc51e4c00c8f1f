import { canvas, label, mark, widest } from "./canvas.js";

/**
 * Players round a circle, with an arrow for each call that can happen.
 * @param {HTMLElement} element
 * @param {{players: string[], table: number[][]}} data
 */
export function circle(element, { players, table }) {
  const size = Math.min(element.clientWidth, 250);
  const seat = widest(players, 14) / 2 + 7;
  const places = players.map((_, index) => {
    const [angle, radius] = [(2 * Math.PI * index) / players.length, size / 2 - seat - 2];
    return [element.clientWidth / 2 + radius * Math.sin(angle), size / 2 - radius * Math.cos(angle) + 4];
  });
  const calls = d3.cross(d3.range(players.length), d3.range(players.length)).filter(([a, b]) => table[a][b]);
  const svg = canvas(element, size, calls.map(([a, b]) => `${players[a]} calls ${players[b]}`).join(", "));

  for (const [a, b] of calls) {
    const [dx, dy] = [0, 1].map((axis) => places[b][axis] - places[a][axis]);
    const transform = `translate(${places[a]})rotate(${(Math.atan2(dy, dx) * 180) / Math.PI})`;
    const d = `M${seat + 4} 0H${Math.hypot(dx, dy) - seat - 4}m-7 -5l7 5l-7 5`;
    mark(mark(svg, "g", { class: "truth" }), "path", { d, transform, class: "line" });
  }
  places.forEach(([cx, cy], index) => {
    mark(svg, "circle", { cx, cy, r: seat, class: "track" });
    label(svg, players[index], cx, cy, "middle large");
  });
}
