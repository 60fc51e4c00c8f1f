// The agreement curves. Dragging along them, or the arrow keys, rewinds the other figures.
import { part, say } from "../shell/dom.js";
import { count } from "../shell/format.js";
import { announce } from "../shell/status.js";
import { drawHistory, followRun, SHARE_AXIS } from "./history.js";

export const ACCURACIES = [
  { metric: "ordinary_accuracy", name: "ordinary", style: "ordinary" },
  { metric: "trap_accuracy", name: "trap", style: "trap dashed" },
];
export const ACCURACY_FRAME = {
  y: { ...SHARE_AXIS, title: "accuracy" },
  levels: [{ value: 0.5, name: "chance" }],
};

/** @type {Instrument} */
export function accuracy(figure, engine) {
  const [chart, hint, back] = ["chart", "rewound", "to-now"].map((name) => part(figure, name));
  const invitation = hint.textContent;
  const latest = () => engine.frame.history.length - 1;
  let toExamples = (/** @type {number} */ offset) => offset;

  const rewind = (/** @type {number} */ moment) =>
    engine.point({ moment: moment < latest() ? Math.max(moment, 0) : undefined });
  const follow = (/** @type {PointerEvent} */ event) => {
    const seen = engine.frame.history.map((record) => record.examples);
    rewind(d3.bisectCenter(seen, toExamples(d3.pointer(event, chart)[0])));
  };
  chart.onpointerdown = (/** @type {PointerEvent} */ event) => {
    chart.setPointerCapture(event.pointerId);
    follow(event);
  };
  chart.onpointermove = (/** @type {PointerEvent} */ event) =>
    chart.hasPointerCapture(event.pointerId) && follow(event);
  chart.onkeydown = (/** @type {KeyboardEvent} */ event) => {
    const move = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, Home: -1e9, End: 1e9 }[event.key];
    if (!move) return;
    event.preventDefault();
    rewind((engine.focus.moment ?? latest()) + move);
  };
  back.onclick = () => {
    rewind(latest());
    chart.focus();
  };

  let clicked = false;
  const draw = (/** @type {HTMLElement} */ _, /** @type {Frame} */ { metrics, history }) => {
    const cursor = history[engine.focus.moment]?.examples;
    const events = metrics.click ? [{ value: metrics.click, name: "the click", key: "click" }] : [];
    toExamples = drawHistory(chart, engine, ACCURACIES, { ...ACCURACY_FRAME, height: 290, events, cursor });
    say(hint, cursor === undefined ? invitation : `Rewound to ${count(cursor)} sentences.`);
    back.hidden = cursor === undefined;
    chart.ariaValueMax = metrics.examples;
    chart.ariaValueNow = cursor ?? metrics.examples;
    chart.ariaValueText = `${count(cursor ?? metrics.examples)} sentences`;
    say(part(figure, "described"), chart.firstChild.ariaLabel);
    if (metrics.click && !clicked)
      announce(`The click: both accuracies reached 95% at ${count(metrics.click)} sentences.`);
    clicked = Boolean(metrics.click);
  };
  followRun(figure, engine, draw, () => engine.focus.moment);
}
