// The guess at a verb: "is" against "are", and what is left for all other words.
import { bars } from "../charts/bars.js";
import { formats } from "../shell/format.js";

/**
 * @param {HTMLElement} element
 * @param {number[]} probs of those three, in that order
 * @param {string | null} guess
 */
export function verbBars(element, probs, guess) {
  const verbs = ["is", "are"].map((verb, index) => ({
    name: `p(${verb})`,
    value: probs[index],
    strong: verb === guess,
  }));
  const rest = { name: "other words", value: probs[2], style: "truth" };
  bars(element, [...verbs, rest], { title: "The guess", format: formats.tenths });
}
