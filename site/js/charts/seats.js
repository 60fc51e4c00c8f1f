import { percent } from "../shell/format.js";
import { canvas, fit, label, mark, textWidth } from "./canvas.js";
import * as d3 from "./d3.js";

/**
 * Evenly round the table, except that a long name takes the room that it needs. The first two are at its head.
 * @param {number[]} widths
 * @param {number} radius
 */
function anglesFor(widths, radius) {
  const rooms = widths.map((width) => Math.max(width + 6, (2 * Math.PI * radius) / widths.length));
  const scale = (2 * Math.PI) / d3.sum(rooms);
  return rooms.map((room, seat) => scale * (d3.sum(rooms.slice(0, seat)) + room / 2 - rooms[0]));
}

/**
 * Players round a table, with an arrow for each call. One that breaks the rule is dashed, and crossed.
 * @param {HTMLElement} element
 * @param {string[]} players
 * @param {{from: number, to: number, broken: boolean}[]} calls
 * @param {number[] | null} [odds] written by each seat
 * @returns {{x: number, y: number, width: number, height: number}[]} the seats
 */
export function seats(element, players, calls, odds) {
  const size = Math.min(element.clientWidth, 264);
  const [centre, middle, radius] = [element.clientWidth / 2, size / 2, size / 2 - 24];
  const names = players.map((name) => fit(name, players.length > 10 ? 34 : 44));
  const widths = names.map((name) => Math.max(textWidth(name) + 12, odds ? 36 : 28));
  const angles = anglesFor(widths, radius);
  const at = (/** @type {number} */ seat, reach = radius) => [
    centre + reach * Math.sin(angles[seat]),
    middle - reach * Math.cos(angles[seat]),
  ];
  const svg = canvas(
    element,
    size,
    calls.map(({ from, to }) => `${players[from]} calls ${players[to]}`).join(", ") || "No calls",
  );
  mark(svg, "circle", { cx: centre, cy: middle, r: radius, class: "track" });

  calls.forEach(({ from, to, broken }, index) => {
    const group = mark(svg, "g", {
      class: broken ? "blame dashed" : "model",
      opacity: broken ? 1 : 0.35 + (0.65 * (index + 1)) / calls.length,
    });
    const [[x0, y0], [x1, y1]] = [at(from, radius - 17), at(to, radius - 19)];
    const [cx, cy] = [(x0 + x1 + 2 * centre) / 4, (y0 + y1 + 2 * middle) / 4];
    if (from === to) {
      if (calls.slice(index + 1).some((later) => later.from === from && later.to === to)) return;
      const [x, y] = at(from, radius - 36);
      mark(group, "circle", { cx: x, cy: y, r: 9, class: "line" });
      if (broken) label(group, "✕", x, y, "middle tint strong");
      return;
    }
    mark(group, "path", { d: `M${x0} ${y0}Q${cx} ${cy} ${x1} ${y1}`, class: "line" });
    const turn = (Math.atan2(y1 - cy, x1 - cx) * 180) / Math.PI;
    mark(group, "path", {
      d: "M2 0l-9 -4.5v9z",
      class: "bar",
      transform: `translate(${x1} ${y1})rotate(${turn})`,
    });
  });

  return names.map((text, seat) => {
    const [seatX, y] = at(seat);
    const [width, height] = [widths[seat], odds ? 34 : 26];
    // The two at the head of the table make room for each other's names.
    const x = seat > 1 ? seatX : centre + (seat ? 1 : -1) * Math.max(Math.abs(seatX - centre), width / 2 + 1);
    const box = { x: x - width / 2, y: y - height / 2, width, height };
    const group = mark(svg, "g", { class: odds ? "subject" : "truth" });
    mark(group, "rect", { ...box, rx: 13, class: "chip" });
    label(group, text, x, y - (odds ? 7 : 0), "middle strong");
    if (odds) label(group, percent(odds[seat]), x, y + 7, "middle axis");
    return box;
  });
}
