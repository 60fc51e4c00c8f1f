// The Transformer's training curves.
import { fixed } from "../shell/format.js";
import { drawHistory, followRun, peak, SHARE_AXIS } from "./history.js";

const HEIGHT = 190;
const power = (/** @type {number} */ value) => String(Number(value.toPrecision(2)));

export const LOSS = { metric: "val_loss", name: "model", style: "model" };
export const RULE = { metric: "rule_accuracy", name: "rule", style: "rule" };
export const COPY = { metric: "copy_accuracy", name: "copy", style: "copy dashed" };

/** @param {Frame} frame */
export const lossAxis = ({ history }) => ({
  title: "validation loss, nats",
  domain: [0, Math.min(Math.ceil(peak(history, "val_loss", "baseline_loss")), 20)],
  format: power,
});

/** @type {Instrument} */
export function loss(figure, engine) {
  followRun(figure, engine, (chart, frame) => {
    const levels = [{ value: frame.metrics.floor, name: "floor" }];
    drawHistory(chart, engine, [LOSS], { y: lossAxis(frame), levels, height: HEIGHT });
  });
}

/** @type {Instrument} */
export function gap(figure, engine) {
  const y = {
    title: "gap to the floor (KL), nats, log scale",
    domain: [0.001, 10],
    log: true,
    format: power,
  };
  followRun(figure, engine, (chart) =>
    drawHistory(chart, engine, [{ ...LOSS, metric: "kl_gap" }], { y, height: HEIGHT }),
  );
}

/** @type {Instrument} */
export function skills(figure, engine) {
  const y = { ...SHARE_AXIS, ticks: [0, 0.5, 1], title: "accuracy" };
  followRun(figure, engine, (chart) => drawHistory(chart, engine, [RULE, COPY], { y, height: HEIGHT }));
}

/** @type {Instrument} */
export function gradient(figure, engine) {
  const curve = { metric: "gradient_norm", name: "norm", style: "model" };
  followRun(figure, engine, (chart, { history }) => {
    const domain = [0, Math.max(2, Math.ceil(peak(history, "gradient_norm")))];
    const y = { title: "gradient norm", domain, format: power };
    drawHistory(chart, engine, [curve], { y, height: HEIGHT, empty: "Measured from the first step" });
  });
}

/**
 * The loss beside what counting alone achieves.
 * @type {Instrument}
 */
export function baselines(figure, engine) {
  /** @type {{value: number, name: string}[]} */
  let levels = [];
  const keep = (/** @type {Record<string, number>} */ losses) => {
    levels = Object.entries(losses).map(([name, value]) => ({ value, name: `${name} ${fixed(2)(value)}` }));
  };
  engine.watch(figure, "baselines", keep, { follows: "run" });
  const draw = (/** @type {HTMLElement} */ chart, /** @type {Frame} */ frame) =>
    drawHistory(chart, engine, [LOSS], { y: lossAxis(frame), levels, height: 290 });
  followRun(figure, engine, draw, () => levels);
}
