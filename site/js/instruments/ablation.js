import { bars } from "../charts/bars.js";
import { findAll, part, say } from "../shell/dom.js";
import { percent, signed } from "../shell/format.js";

/** @type {Record<string, {format: (value: number) => string, style: string, domain: number[], worst: number}>} */
const COLUMNS = {
  attention: { format: percent, style: "attention", domain: [0, 1], worst: 1 },
  caller_probability: { format: signed(3), style: "rule", domain: [0, 0.02], worst: 1 },
  rule_accuracy: { format: signed(3), style: "rule", domain: [-0.1, 0], worst: -1 },
  copy_accuracy: { format: signed(2), style: "copy", domain: [-0.5, 0], worst: -1 },
  val_loss: { format: signed(3), style: "model", domain: [0, 0.05], worst: 1 },
  pair_accuracy: { format: signed(2), style: "model", domain: [-0.1, 0], worst: -1 },
};

/**
 * Each head's attention beside what is lost without it, in whichever columns this world has.
 * @type {Instrument}
 */
export function ablation(figure, engine) {
  const draw = (/** @type {{heads: Data[], verdict: string}} */ { heads, verdict }) => {
    const columns = findAll(figure, "[data-column]");
    for (const column of columns) column.hidden = !(column.dataset.column in heads[0]);
    for (const column of columns.filter(({ hidden }) => !hidden)) {
      const key = column.dataset.column;
      const top = d3.greatest(heads, (head) => COLUMNS[key].worst * head[key]);
      const data = heads.map((head) => ({
        name: head.head,
        value: head[key],
        strong: head === top && head[key] !== 0,
      }));
      bars(part(column, "chart"), data, { ...COLUMNS[key], title: column.firstElementChild.textContent });
    }
    say(part(figure, "verdict"), verdict);
  };
  engine.watch(figure, "ablation", draw, { follows: "rest" });
}
