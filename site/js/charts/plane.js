import { fixed } from "../shell/format.js";
import { canvas, dodge, label, mark } from "./canvas.js";

/**
 * The residual stream's path among the embeddings. All have length 1, and are seen in one plane.
 * @param {HTMLElement} element
 * @param {Data} data the `stream` view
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

  const tags = tokens.map((/** @type {string} */ text, /** @type {number} */ index) => {
    const { x, y } = place(embeddings[index]);
    const style = index === answer ? "rule" : "truth";
    mark(mark(svg, "g", { class: style }), "circle", {
      cx: x,
      cy: y,
      r: index === answer ? 5 : 3,
      class: "dot",
    });
    return { text, x, y, anchor: y, style, left: index !== answer && x < centre.x };
  });
  for (const side of d3
    .group(tags, (/** @type {Data} */ tag) => (tag.style === "rule" ? 0 : tag.left))
    .values()) {
    dodge(side, 8, 2 * radius + 28, 13);
  }
  for (const { text, x, y, anchor, style, left } of tags) {
    const shift = left ? -10 : 10;
    if (Math.abs(y - anchor) > 5)
      mark(svg, "path", { d: `M${x} ${anchor}L${x + 0.8 * shift} ${y}`, class: "baseline" });
    label(svg, text, x + shift, y, `${style} tint halo ${left ? "end" : ""}`);
  }

  const walk = mark(svg, "g", { class: "model" });
  const points = /** @type {{x: number, y: number}[]} */ (path.map(place));
  mark(walk, "path", { d: `M${points.map(({ x, y }) => [x, y]).join("L")}`, class: "line" });
  points.forEach(({ x, y }, index) => {
    mark(walk, "circle", { cx: x, cy: y, r: 8, class: "dot", "data-stage": stages[index] });
    label(walk, String(index + 1), x, y, "middle inverse strong");
  });
}
