import { worked as draw } from "untaught/charts/worked.js";
import { sequenceOf } from "untaught/kit/pointing.js";

/** @param {Figure<Payloads.agreement.worked>} figure */
export default function worked(figure) {
  figure.watch((payload) => draw(figure.part("chart"), payload.worked), {
    args: () => sequenceOf(figure.engine),
  });
}
