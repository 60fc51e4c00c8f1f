// A token, with the model’s guess at it underneath.
import { make } from "../shell/dom.js";

/** @param {Payloads.Token} token */
export function tile({ word, guess, right }) {
  const answer = guess === null ? "" : right ? "✓" : guess;
  const className = `tile ${guess === null ? "" : right ? "right" : "wrong"}`;
  return make(
    "span",
    { className, title: guess === null ? "" : `The model guessed “${guess}”` },
    make("span", {}, word),
    make("small", {}, answer),
  );
}
