import { bars } from "untaught/charts/bars.js";
import { hotspots } from "untaught/kit/hotspots.js";
import { chip, wirePrompt } from "untaught/kit/prompting.js";
import { formats } from "untaught/shell/format.js";

const ROW = 22;

/** @param {ModelFigure<Payloads.large.next>} figure */
export default function next(figure) {
  const [{ engine }, chart] = [figure, figure.part("chart")];
  const { type, args } = wirePrompt(figure);
  /** @type {Payloads.large.next} */
  let shown;
  const place = hotspots(figure.part("spots"), (row) => type(shown.text + shown.spellings[Number(row)]));
  const draw = (/** @type {Payloads.large.next} */ payload) => {
    shown = payload;
    figure.part("tokens").replaceChildren(...payload.words.map((word) => chip(word)));
    const data = payload.guesses.map(({ id, word, p }) => ({ name: word, value: p, token: id }));
    bars(chart, data, { title: "The next token", format: formats.tenths, names: 84 });
    const box = { x: 0, width: chart.clientWidth, height: ROW };
    const spots = data.map(({ name }, row) => ({
      ...box,
      id: String(row),
      label: `Add “${name}”`,
      y: ROW * row,
    }));
    place(engine.isLive ? spots.filter((_, row) => payload.spellings[row]) : []);
    figure.part("pickable").hidden = !engine.isLive;
  };
  figure.watch(draw, { args });
}
