import { say } from "untaught/shell/dom.js";

/** @param {Figure<Payloads.workshop.estimate>} figure */
export default function estimate(figure) {
  const draw = (/** @type {Payloads.workshop.estimate} */ { seconds }) => {
    const time =
      (seconds ?? 0) < 90 ? `${Math.ceil(seconds ?? 0)} s` : `${Math.round((seconds ?? 0) / 60)} minutes`;
    say(figure.part("time"), seconds ? `about ${time}` : "to be measured");
  };
  figure.watch(draw, { follows: "run", wanted: () => !figure.engine.playing });
}
