import { timeline } from "untaught/kit/curves.js";

/** @param {Figure<Payloads.agreement.growth>} figure */
export default function growth(figure) {
  const [number, attention] = [
    timeline(figure, figure.part("chart"), 190),
    timeline(figure, figure.part("attention"), 150),
  ];
  const draw = (/** @type {Payloads.agreement.growth} */ payload) => {
    number(payload.number);
    attention(payload.attention);
  };
  figure.watch(draw, { follows: "history" });
}
