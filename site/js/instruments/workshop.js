// The workshop's own figures, which change with the kind of world.
import { grid } from "../charts/grid.js";
import { fillTable, find, findAll, make, part, say } from "../shell/dom.js";
import { formats } from "../shell/format.js";
import { ACCURACIES } from "./accuracy.js";
import { COPY, LOSS, lossAxis, RULE } from "./curves.js";
import { hundredths } from "./game.js";
import { drawGuesses } from "./guesses.js";
import { drawHistory, followRun, peak, SHARE_AXIS } from "./history.js";
import { wireTyping } from "./typing.js";

const BASELINE = { name: "trigram", style: "truth dotted" };
const RESERVED = new Map(ACCURACIES.map(({ name, style }) => [name, style]));
const GROUP_STYLES = ["", "dashed", "dotted"].flatMap((dash) =>
  [1, 2, 3, 4].map((hue) => `group-${hue} ${dash}`),
);

/** @type {Instrument} */
export function loss(figure, engine) {
  followRun(figure, engine, (chart, frame) => {
    const isGame = "floor" in frame.metrics;
    const curves = isGame ? [LOSS] : [{ ...BASELINE, metric: "baseline_loss" }, LOSS];
    const levels = isGame ? [{ value: frame.metrics.floor, name: "floor" }] : [];
    drawHistory(chart, engine, curves, { y: lossAxis(frame), levels });
  });
}

/** @type {Instrument} */
export function scores(figure, engine) {
  const table = find(figure, "table");
  followRun(figure, engine, (chart, { metrics, history }) => {
    table.hidden = !("pair_accuracy" in metrics);
    if ("rule_accuracy" in metrics) {
      return drawHistory(chart, engine, [RULE, COPY], { y: { ...SHARE_AXIS, title: "accuracy" } });
    }
    if (!("pair_accuracy" in metrics)) {
      const domain = [1, 10 ** Math.min(Math.ceil(Math.log10(peak(history, "perplexity"))), 6)];
      const y = {
        title: "perplexity, log scale: lower is better",
        domain,
        log: true,
        format: d3.format(",.0f"),
      };
      return drawHistory(chart, engine, [{ ...LOSS, metric: "perplexity" }], { y });
    }
    const groups = Object.keys(metrics).filter((metric) => metric.startsWith("pair_accuracy:"));
    const curves = groups.map((metric, index) => {
      const name = metric.slice(metric.indexOf(":") + 1);
      return { metric, name, style: RESERVED.get(name) ?? GROUP_STYLES[index] };
    });
    const y = { ...SHARE_AXIS, title: "good sentence preferred" };
    const levels = [{ value: 0.5, name: "chance" }];
    drawHistory(chart, engine, [{ ...BASELINE, metric: "baseline_pair_accuracy" }, ...curves], { y, levels });
    const row = (/** @type {string} */ name, /** @type {string} */ metric) => [
      name,
      ...[metric, `baseline_${metric}`].map((each) => formats.tenths(metrics[each])),
    ];
    fillTable(
      find(table, "tbody"),
      curves.map(({ name, metric }) => row(name, metric)),
    );
  });
}

/** @type {Instrument} */
export function estimate(figure, engine) {
  const draw = (/** @type {Data} */ { seconds }) => {
    const time = seconds < 90 ? `${Math.ceil(seconds)} s` : `${Math.round(seconds / 60)} minutes`;
    say(part(figure, "time"), seconds ? `about ${time}` : "to be measured");
  };
  engine.watch(figure, "estimate", draw, { follows: "run" });
}

/** @type {Instrument} */
export function learned(figure, engine) {
  const form = part(figure, "typing");
  wireTyping(form, engine);
  part(figure, "sample").onclick = () => engine.point({ draw: (engine.focus.draw ?? 0) + 1 });

  const draw = (/** @type {Data} */ data) => {
    for (const section of findAll(figure, "[data-for]"))
      section.hidden = (section.dataset.for === "game") !== "true" in data;
    if (data.guesses) {
      drawGuesses(part(figure, "guess"), data.guesses);
      part(figure, "samples").replaceChildren(
        ...data.samples.map((/** @type {string} */ text) => make("li", { dir: "auto" }, text)),
      );
      return;
    }
    const most = Math.max(...data.true.flat());
    for (const [name, style] of Object.entries({ true: "truth", learned: "model" })) {
      const cells = data[name].map(
        (/** @type {number[] | null} */ row) => row ?? data.players.map(() => null),
      );
      const options = { rowTitle: "caller", columnTitle: "calls, %", format: hundredths, most, style };
      grid(part(figure, name), { rows: data.players, columns: data.players, cells }, options);
    }
  };
  engine.watch(figure, "learned", draw, {
    follows: "rest",
    args: () => ({ text: engine.focus.text, draw: engine.focus.draw }),
  });
}
