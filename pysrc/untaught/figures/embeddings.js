import { scatter } from "untaught/charts/scatter.js";

/** @param {Figure<Payloads.embeddings>} figure */
export default function embeddings(figure) {
  figure.watch((payload) => scatter(figure.part("chart"), payload));
}
