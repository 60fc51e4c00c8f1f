// The machine's parts without any one example: which of them matter, and which feeds which.
import { percent } from "../shell/format.js";
import { canvas, label, mark, textWidth } from "./canvas.js";

const [CHIP, ROW] = [26, 72];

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
      nodes.push({ name: `feed-forward ${layer}`, x: middle, y: below(ROW), width: 112, style: "copy" });
  }
  return [...nodes, { name: "read-out", x: middle, y: below(ROW + 8), width: span - 2, style: "truth" }];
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
    // Bow out round any part that stands in the way.
    const blocked = nodes.filter(
      (node) => node.y > y0 && node.y < y1 && Math.abs(node.x - (x0 + x1) / 2) < node.width / 2 + 4,
    );
    const side = (x0 + x1) / 2 > element.clientWidth / 2 === isWide(to) ? -1 : 1;
    const bow = blocked.length ? side * 1.4 * (Math.max(...blocked.map((node) => node.width / 2)) + 10) : 0;
    const [near, far] = bow ? [y0 + (y1 - y0) * 0.2, y0 + (y1 - y0) * 0.8] : [(y0 + y1) / 2, (y0 + y1) / 2];
    const head = [sender, receiver].find((name) => named.get(name)?.style === "attention");
    const group = mark(svg, "g", {
      class: `flows ${style}`,
      "data-edge": `${sender} → ${receiver}`,
      "data-value": share,
      "data-head": head,
    });
    const width = 2 + 18 * Math.min(Math.max(share, 0), 1) ** 0.75;
    mark(group, "path", {
      d: `M${x0} ${y0}C${x0 + bow} ${near} ${x1 + bow} ${far} ${x1} ${y1}`,
      class: "ribbon",
      "stroke-width": width,
      "stroke-opacity": 0.6,
    });
    group.append("title").text(`${sender} → ${receiver}: ${percent(share)} of the skill is lost without it`);
  }

  drawNodes(nodes.filter((node) => !isIdle(node)));
}
