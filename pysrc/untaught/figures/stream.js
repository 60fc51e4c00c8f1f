import { bars } from "untaught/charts/bars.js";
import { plane, writeLetter } from "untaught/charts/plane.js";
import { watchPosition } from "untaught/kit/pointing.js";
import { say } from "untaught/shell/dom.js";
import { fixed } from "untaught/shell/format.js";

/** @param {Figure<Payloads.stream>} figure */
export default function stream(figure) {
  watchPosition(figure, (payload) => {
    const { tokens, answer, stages, logits, cosines, probs } = payload;
    const byToken = (/** @type {number[]} */ values) =>
      values.map((value, index) => ({
        name: tokens[index],
        value,
        style: index === answer ? "subject" : "model",
      }));
    const writes = stages.map((stage, index) => ({
      name: `${writeLetter(index)}: ${stage}`,
      value: logits[index],
    }));
    say(figure.part("answer"), tokens[answer]);
    bars(figure.part("logits"), writes, {
      title: "The answer’s score",
      format: fixed(2),
      style: "subject",
      domain: [0, 8],
    });
    plane(figure.part("chart"), payload);
    bars(figure.part("cosines"), byToken(cosines), { title: "Cosines", format: fixed(3), domain: [-1, 1] });
    bars(figure.part("guess"), byToken(probs), { title: "Probabilities", format: fixed(4) });
  });
}
