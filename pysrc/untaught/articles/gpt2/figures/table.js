import { bars } from "untaught/charts/bars.js";
import { heat } from "untaught/charts/heat.js";
import { say, tell } from "untaught/shell/dom.js";
import { percent, signed } from "untaught/shell/format.js";

/** @param {ModelFigure<Payloads.gpt2.table>} figure */
export default function table(figure) {
  /** @type {Payloads.table | undefined} */
  const toy = figure.placing.options?.beside;
  const options = { axes: ["reads", "pushes"], format: signed(2) };
  figure.watch(({ names, heads, table: cells, cases }) => {
    if (toy) heat(figure.part("toy"), toy.players, toy.rule, { ...options, description: "The toy’s table" });
    heat(figure.part("chart"), names, cells, {
      ...options,
      description: `The table of ${heads.join(" and ")}`,
    });
    tell(figure.part("heads"), `GPT-2: ${heads.join(" + ")}`);
    cases.forEach(({ text, words, intact, without }, index) => {
      const data = words.flatMap((word, at) => [
        { name: word, value: intact[at] },
        { name: `${word}, heads off`, value: without[at], style: "rule" },
      ]);
      say(figure.part(`text-${index}`), `${text} ___`);
      bars(figure.part(`case-${index}`), data, { title: text, format: percent, names: 100 });
    });
  });
}
