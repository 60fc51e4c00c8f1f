// The flows of the machine, each as wide as a real quantity: what is written, or the gradient that comes back.
import { mark } from "../canvas.js";
import * as d3 from "../d3.js";
import { STRIP } from "./layout.js";

const WIDEST = 20;

/**
 * @param {Canvas} svg
 * @param {Payloads.Anatomy} anatomy
 * @param {import("./layout.js").Layout} layout
 * @param {{off: string[], backward: boolean}} options
 */
export function ribbons(svg, { layers }, layout, { off, backward }) {
  const heads = layers.flatMap((layer) => layer.heads);
  const blocks = layers.flatMap(({ block }) => block ?? []);
  const written = (/** @type {{size: number, blame: number}} */ part) => (backward ? part.blame : part.size);
  const carried = (/** @type {Payloads.Head} */ head) =>
    backward ? head.attention.map((share) => share * head.blame) : head.flow;
  const widest = layout.isNarrow ? 0.7 * WIDEST : WIDEST;
  const inward = widest / (d3.max(heads, (head) => d3.sum(carried(head))) || 1);
  const outward = widest / (d3.max([...heads, ...blocks], written) || 1);
  const { band, columns } = layout;

  /** @type {(group: Data, d: string, width: number, value: number) => void} */
  const ribbon = (group, d, width, value) => {
    const faintness = Math.min(width / 5, 1);
    mark(group, "path", {
      d,
      class: "ribbon",
      "stroke-width": Math.max(width, 0.5),
      "stroke-opacity": 0.16 + 0.42 * faintness,
      "data-value": value,
    });
  };

  layers.forEach((layer, index) => {
    const { top, chips, joined, block } = layout.layers[index];
    layer.heads.forEach((head, at) => {
      const style = `${backward ? "blame" : "attention"} ${off.includes(head.name) ? "off" : ""}`;
      const group = mark(svg, "g", {
        class: `flows ${style}`,
        "data-piece": head.name,
        "data-head": head.name,
      });
      const { x, y, width, height } = chips[at];
      const amounts = columns.map(({ from, to }) => d3.sum(carried(head).slice(from, to)));
      let entry = x + width / 2 - (d3.sum(amounts) * inward) / 2;
      columns.forEach((column, place) => {
        const thickness = amounts[place] * inward;
        const [end, bend] = [entry + thickness / 2, (top + y) / 2];
        const start = column.x - (place === columns.length - 1 ? band.width / 4 : 0);
        ribbon(
          group,
          `M${start} ${top}C${start} ${bend} ${end} ${bend} ${end} ${y}`,
          thickness,
          amounts[place],
        );
        entry += thickness;
      });
      // The furthest head lands lowest, so that these never cross.
      const [from, landing] = [
        x + width / 2,
        joined - 4 - ((joined - y - height - 16) * at) / layer.heads.length,
      ];
      const path = `M${from} ${y + height}C${from} ${landing} ${from + 8} ${landing} ${Math.min(from + 56, band.x)} ${landing}H${band.x}`;
      if (!off.includes(head.name)) ribbon(group, path, written(head) * outward, written(head));
    });
    if (!block || !layer.block) return;
    const group = mark(svg, "g", {
      class: `flows ${backward ? "blame" : "copy"}`,
      "data-piece": layer.block.name,
    });
    const [edge, read] = [block.x + block.width, joined + 4 + STRIP / 2];
    const bend = (edge + band.x) / 2;
    ribbon(group, `M${band.x} ${read}C${bend} ${read} ${bend} ${block.y + 8} ${edge} ${block.y + 8}`, 3, 0);
    const width = written(layer.block) * outward;
    ribbon(group, `M${edge} ${block.y + block.height - 12}H${band.x}`, width, written(layer.block));
  });
}
