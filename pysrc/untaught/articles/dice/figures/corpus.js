// All the rounds, of which only those in view are ever fetched.
import { say } from "untaught/shell/dom.js";
import { count } from "untaught/shell/format.js";

/** @param {Figure<Payloads.dice.corpus>} figure */
export default function corpus(figure) {
  const [scroller, text] = [figure.part("scroller"), figure.part("rounds")];
  const lineHeight = () => Number.parseFloat(getComputedStyle(text).lineHeight);
  let first = 0;
  scroller.onscroll = () => {
    first = Math.max(0, 10 * Math.floor(scroller.scrollTop / lineHeight() / 10) - 10);
    figure.engine.update();
  };
  const draw = (/** @type {Payloads.dice.corpus} */ page) => {
    text.style.paddingTop = `${page.first * lineHeight()}px`;
    text.style.height = `${page.total * lineHeight()}px`;
    say(
      text,
      page.lines.map((line, index) => `${count(page.first + index + 1).padStart(6)}  ${line}`).join("\n"),
    );
  };
  figure.watch(draw, { follows: "run", args: () => ({ first }) });
}
