// The machine's parts without any one example: which of them matter, and which feeds which.
import { percent } from "../shell/format.js";
import { canvas, label, mark, textWidth } from "./canvas.js";

const [CHIP, ROW, BEND] = [26, 72, 42];

/**
 * @param {Payloads.Shape} shape
 * @param {number} width
 * @returns {{name: string, x: number, y: number, width: number, style: string}[]} each placed by its middle
 */
function nodesOf({ layers, heads, blocks }, width) {
  const [span, middle] = [Math.min(width, 620), width / 2];
  const pitch = Math.min(span / heads, 150);
  const nodes = [{ name: "embedding", x: middle, y: CHIP / 2 + 1, width: span - 2, style: "truth" }];
  const below = (/** @type {number} */ gap) => nodes[nodes.length - 1].y + gap;
  for (let layer = 0; layer < layers; layer++) {
    const y = below(blocks ? ROW : ROW + 24);
    for (let head = 0; head < heads; head++) {
      const x = middle + pitch * (head - (heads - 1) / 2);
      nodes.push({ name: `L${layer}H${head}`, x, y, width: Math.min(pitch - 4, 64), style: "attention" });
    }
    if (blocks)
      nodes.push({ name: `feed-forward ${layer}`, x: middle, y: below(ROW), width: 104, style: "copy" });
  }
  return [...nodes, { name: "read-out", x: middle, y: below(ROW + 8), width: span - 2, style: "truth" }];
}

/**
 * The nearest place to `x` where a ribbon can run straight down past some parts, trying one side first.
 * @param {{x: number, width: number}[]} parts
 * @param {number} x
 * @param {number} side
 * @param {number} width
 */
function freeLane(parts, x, side, width) {
  const tried = Array.from({ length: 90 }, (_, index) => x + side * (index % 2 ? 2 : -2) * index);
  const isFree = (/** @type {number} */ at) =>
    at > 6 && at < width - 6 && parts.every((part) => Math.abs(part.x - at) > part.width / 2 + 7);
  return tried.find(isFree) ?? x;
}

/**
 * @param {HTMLElement} element
 * @param {Payloads.Shape} shape
 * @param {{edges?: Payloads.Edge[], lit?: string[], style: string, description: string}} options
 */
export function wiring(element, shape, { edges = [], lit = [], style, description }) {
  const nodes = nodesOf(shape, element.clientWidth);
  const svg = canvas(element, nodes[nodes.length - 1].y + CHIP / 2 + 2, description);
  const named = new Map(nodes.map((node) => [node.name, node]));
  const isWide = (/** @type {{style: string}} */ node) => node.style === "truth";
  if (!edges.length) {
    for (const { x } of nodes.slice(1, 1 + shape.heads))
      mark(svg, "path", { d: `M${x} ${nodes[0].y}V${nodes[nodes.length - 1].y}`, class: "thread" });
  }
  const used = new Set([...edges.flatMap(({ sender, receiver }) => [sender, receiver]), ...lit]);
  const isIdle = (/** @type {typeof nodes[0]} */ node) => !used.has(node.name) && !isWide(node);
  const drawNodes = (/** @type {typeof nodes} */ some) => {
    for (const node of some) {
      const state = lit.includes(node.name)
        ? `${style} suspect`
        : `${node.style} ${isIdle(node) ? "idle" : ""}`;
      const group = mark(svg, "g", {
        class: state,
        "data-node": node.name,
        "data-head": node.style === "attention" ? node.name : null,
      });
      mark(group, "rect", {
        x: node.x - node.width / 2,
        y: node.y - CHIP / 2,
        width: node.width,
        height: CHIP,
        rx: 8,
        class: "chip",
      });
      label(
        group,
        textWidth(node.name) + 4 > node.width ? node.name.slice(2) : node.name,
        node.x,
        node.y,
        "middle strong",
      );
    }
  };
  // Under the ribbons, so that none seems to pass through a part that it does not use.
  drawNodes(nodes.filter(isIdle));

  for (const { sender, receiver, share } of edges.toSorted((a, b) => a.share - b.share)) {
    const [from, to] = [named.get(sender), named.get(receiver)];
    if (!from || !to) continue;
    const [x0, x1] = [isWide(from) ? to.x : from.x, isWide(to) ? from.x : to.x];
    const [y0, y1] = [from.y + CHIP / 2, to.y - CHIP / 2];
    const between = nodes.filter((node) => node.y > y0 && node.y < y1);
    const lane = freeLane(between, isWide(to) ? x0 : x1, isWide(to) ? -1 : 1, element.clientWidth);
    const [start, end] = [isWide(from) ? lane : x0, isWide(to) ? lane : x1];
    const curve = (/** @type {number[]} */ ...[xa, ya, xb, yb]) =>
      `C${xa} ${(ya + yb) / 2} ${xb} ${(ya + yb) / 2} ${xb} ${yb}`;
    const d = between.length
      ? `M${start} ${y0}${curve(start, y0, lane, y0 + BEND)}V${y1 - BEND}${curve(lane, y1 - BEND, end, y1)}`
      : `M${x0} ${y0}${curve(x0, y0, x1, y1)}`;
    const head = [sender, receiver].find((name) => named.get(name)?.style === "attention");
    const group = mark(svg, "g", {
      class: `flows ${style}`,
      "data-edge": `${sender} → ${receiver}`,
      "data-value": share,
      "data-head": head,
    });
    const width = 2 + 18 * Math.min(Math.max(share, 0), 1) ** 0.75;
    mark(group, "path", {
      d,
      class: "ribbon",
      "stroke-width": width,
      "stroke-opacity": 0.6,
    });
    group.append("title").text(`${sender} → ${receiver}: ${percent(share)} of the skill is lost without it`);
  }

  drawNodes(nodes.filter((node) => !isIdle(node)));
}
