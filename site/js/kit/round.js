// A round of a calling game, written out a call to a line, with its mistakes marked.
import { make } from "../shell/dom.js";

/**
 * @param {HTMLElement} element
 * @param {Payloads.Said[]} said
 * @param {number} calls lines are kept for them all, so that the page does not move
 */
export function writeRound(element, said, calls) {
  const lines = Array.from({ length: calls }, (_, call) => {
    const words = said.slice(4 * call, 4 * call + 4).map(({ word, fault, yours }) => {
      const kind = fault ? "fault" : yours ? "yours" : word.startsWith("<") ? "marker" : "";
      return make(fault ? "mark" : "span", { className: kind, title: fault }, word);
    });
    return make("li", {}, ...words.flatMap((word) => [word, " "]));
  });
  element.replaceChildren(...lines);
}
