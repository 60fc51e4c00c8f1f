import { timeline } from "untaught/kit/curves.js";

/** @param {Figure<Payloads.induction.roles>} figure */
export default function roles(figure) {
  const charts = ["previous", "same", "after"].map((name) => timeline(figure, figure.part(name), 220));
  const draw = (/** @type {Payloads.induction.roles} */ payload) => {
    for (const [index, show] of charts.entries()) show(payload.charts[index]);
  };
  figure.watch(draw, { follows: "history", wanted: () => !figure.engine.playing });
}
