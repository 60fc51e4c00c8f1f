import { fixed } from "../shell/format.js";
import { canvas, dodge, label, mark } from "./canvas.js";

const BADGE_RADIUS = 8;

/** Letters, because some players are called by numbers. */
export const writeLetter = (/** @type {number} */ index) => String.fromCharCode(65 + index);

/**
 * A small write leaves two points almost in one place, so the later letter moves up or down until it is clear.
 * @param {{x: number, y: number}[]} points
 */
function apart(points) {
  /** @type {typeof points} */
  const badges = [];
  for (const { x, y } of points) {
    let shift = 0;
    while (badges.some((badge) => Math.hypot(badge.x - x, badge.y - y - shift) <= 2 * BADGE_RADIUS))
      shift = shift < 0 ? -shift : -shift - 1;
    badges.push({ x, y: y + shift });
  }
  return badges;
}

/**
 * The residual stream's path among the embeddings. All have length 1, and are seen in one plane.
 * @param {HTMLElement} element
 * @param {Payloads.stream} data
 */
export function plane(element, { tokens, embeddings, path, stages, answer }) {
  const width = element.clientWidth;
  const radius = Math.min(width / 2 - 44, 140);
  const place = (/** @type {number[]} */ [across, up]) => ({
    x: width / 2 - 8 + radius * across,
    y: radius * (1 - up) + 18,
  });
  const closeness = path.map((/** @type {number[]} */ point) => fixed(2)(point[0])).join(", ");
  const svg = canvas(
    element,
    2 * radius + 36,
    `Cosine with “${tokens[answer]}” after each write: ${closeness}`,
  );
  const centre = place([0, 0]);
  mark(svg, "circle", { cx: centre.x, cy: centre.y, r: radius, class: "gridline" });

  /** @type {{x: number, y: number}[]} */
  const dots = embeddings.map(place);
  label(svg, tokens[answer], dots[answer].x + 12, dots[answer].y, "subject tint halo");
  // The rest bunch near the centre, so they are named in a column, clear of the path.
  const others = dots
    .map((dot, index) => ({ dot, text: tokens[index], y: dot.y }))
    .filter((_, index) => index !== answer);
  dodge(others, 8, 2 * radius + 28, 15);
  const edge = Math.min(...dots.map(({ x }) => x)) - 30;
  for (const { dot, text, y } of others) {
    mark(svg, "path", { d: `M${dot.x - 3} ${dot.y}L${edge + 4} ${y}`, class: "gridline" });
    label(svg, text, edge, y, "truth tint halo end");
  }

  dots.forEach(({ x, y }, index) => {
    const style = index === answer ? "subject" : "truth";
    mark(mark(svg, "g", { class: style }), "circle", {
      cx: x,
      cy: y,
      r: index === answer ? 5 : 3,
      class: "dot",
    });
  });

  const walk = mark(svg, "g", { class: "model" });
  const points = /** @type {{x: number, y: number}[]} */ (path.map(place));
  mark(walk, "path", { d: `M${points.map(({ x, y }) => [x, y]).join("L")}`, class: "line" });
  const badges = apart(points);
  points.forEach(({ x, y }, index) => {
    mark(walk, "path", { d: `M${x} ${y}V${badges[index].y}`, class: "reference" });
  });
  badges.forEach(({ x, y }, index) => {
    mark(walk, "circle", { cx: x, cy: y, r: BADGE_RADIUS, class: "dot", "data-stage": stages[index] });
    label(walk, writeLetter(index), x, y, "middle inverse strong");
  });
}
