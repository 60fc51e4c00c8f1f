// A message is about some state, and goes when that state does.
import { say } from "./dom.js";

/**
 * @param {Element} element
 * @param {RunEngine} engine
 * @param {() => unknown} subject what its messages are about; by default, the weights on show
 * @returns {(text: string) => void}
 */
export function messageIn(element, engine, subject = () => engine.run.identity) {
  let about = "";
  engine.onChange(() => {
    if (!about || about === JSON.stringify([subject()])) return;
    about = "";
    say(element, "");
  });
  return (text) => {
    about = JSON.stringify([subject()]);
    say(element, text);
  };
}
