// What all the training curves share: the axis of examples seen, earlier runs, and the reader's changes.
import { lines } from "../charts/lines.js";
import { part, responsive } from "../shell/dom.js";
import { count, percent, settingText } from "../shell/format.js";

/** @typedef {{metric: string, name: string, style: string}} Curve */

/**
 * @param {Frame} frame
 * @param {string} metric
 */
const pointsOf = ({ history }, metric) =>
  history.filter((record) => metric in record).map((record) => [record.examples, record[metric]]);

/** @param {Frame} frame */
export function examplesAxis({ step, steps, batch, unit }) {
  const domain = [0, Math.max(Math.ceil(step / steps), 1) * steps * batch];
  return { title: `${unit} seen`, domain, format: count };
}

/**
 * The highest that these metrics have been. A model that overfits can end above where it began.
 * @param {Frame["history"]} history
 * @param {string[]} metrics
 * @returns {number}
 */
export const peak = (history, ...metrics) =>
  d3.max(history.flatMap((record) => metrics.map((metric) => record[metric]))) ?? 0;

export const SHARE_AXIS = { domain: [0, 1], format: percent, ticks: [0, 0.25, 0.5, 0.75, 1] };

/**
 * @param {Engine} engine
 * @param {Curve[]} curves
 * @param {Omit<import("../charts/lines.js").Options, "x">} options
 * @param {HTMLElement} element
 */
export function drawHistory(element, engine, curves, options) {
  const { frame, earlier, page } = engine;
  const x = examplesAxis(frame);
  const faint = earlier.flatMap((old) =>
    curves.map(({ metric, style }) => ({
      points: pointsOf(old, metric).filter(([examples]) => examples <= x.domain[1]),
      style: `${style} faint`,
      key: "earlier",
    })),
  );
  const current = curves.map((curve) => ({
    ...curve,
    key: curve.metric,
    tipped: true,
    points: pointsOf(frame, curve.metric),
  }));
  const changes = frame.changes.map(({ step, name, value }) => {
    return { value: step * frame.batch, name: settingText(page, name, value), key: "change" };
  });
  const edits = [...new Set(frame.edits)].map((step) => ({
    value: step * frame.batch,
    name: "edit",
    key: "edit",
    raised: true, // a trained loss lies low
  }));
  const events = [...(options.events ?? []), ...changes, ...edits];
  return lines(element, [...faint, ...current], { ...options, x, events });
}

/**
 * Redraw a figure's chart whenever the run has moved on.
 * @param {HTMLElement} figure
 * @param {Engine} engine
 * @param {(chart: HTMLElement, frame: Frame) => void} draw
 * @param {() => unknown} [also] anything else that the chart depends on
 */
export function followRun(figure, engine, draw, also = () => null) {
  const show = responsive(figure, (/** @type {Frame} */ frame) => draw(part(figure, "chart"), frame));
  let shown = "";
  engine.onChange(() => {
    const { frame, earlier } = engine;
    const stamp = JSON.stringify([frame.run, frame.revision, frame.training, earlier.length, also()]);
    if (stamp !== shown) show(frame);
    shown = stamp;
  });
}
