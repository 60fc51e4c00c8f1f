// A calling game itself, and how the model's answer depends on who is calling.
import { circle as drawCircle } from "../charts/circle.js";
import { grid } from "../charts/grid.js";
import { part, say } from "../shell/dom.js";
import { count } from "../shell/format.js";

/** A probability in hundredths, which fits the smallest cell. */
export const hundredths = (/** @type {number} */ value) => (100 * value).toFixed(0);

/** @type {Instrument} */
export function circle(figure, engine) {
  const draw = (/** @type {Data} */ data) => {
    drawCircle(part(figure, "chart"), data);
    say(part(figure, "round"), data.round.replaceAll("<SEP> ", "<SEP>\n").replace(" ", "\n").trim());
  };
  engine.watch(figure, "circle", draw, { follows: "run" });
}

/** @type {Instrument} */
export function swap(figure, engine) {
  engine.watch(figure, "swap", ({ players, probs, outlined: marked, verdict }) => {
    const most = Math.max(...probs.flat(), 0.15);
    const outlined = (/** @type {number} */ row, /** @type {number} */ column) => marked[row] === column;
    const options = {
      rowTitle: "caller",
      columnTitle: "chance given to each name, %",
      format: hundredths,
      most,
      outlined,
    };
    grid(part(figure, "chart"), { rows: players, columns: players, cells: probs }, options);
    say(part(figure, "verdict"), verdict);
  });
}

/**
 * All the rounds, of which only those in view are ever fetched.
 * @type {Instrument}
 */
export function corpus(figure, engine) {
  const [scroller, text] = [part(figure, "scroller"), part(figure, "rounds")];
  const lineHeight = () => Number.parseFloat(getComputedStyle(text).lineHeight);
  let first = 0;
  scroller.onscroll = () => {
    first = Math.max(0, 10 * Math.floor(scroller.scrollTop / lineHeight() / 10) - 10);
    engine.update();
  };
  const draw = (/** @type {{first: number, total: number, lines: string[]}} */ page) => {
    text.style.paddingTop = `${page.first * lineHeight()}px`;
    text.style.height = `${page.total * lineHeight()}px`;
    say(
      text,
      page.lines.map((line, index) => `${count(page.first + index + 1).padStart(6)}  ${line}`).join("\n"),
    );
  };
  engine.watch(figure, "corpus", draw, { follows: "run", args: () => ({ first }) });
}

/** @type {Instrument} */
export function formulas(figure, engine) {
  let check = false;
  part(figure, "check").onclick = () => {
    check = true;
    engine.update();
  };
  const draw = (/** @type {Data} */ { same, rounds, bytes }) => {
    const outcome = same ? "identical to the corpus, byte for byte" : "different from the corpus";
    say(
      part(figure, "verdict"),
      bytes ? `They wrote ${count(rounds)} rounds, ${count(bytes)} bytes: ${outcome}.` : "",
    );
  };
  engine.watch(figure, "formulas", draw, { follows: "run", args: () => ({ check }) });
}
