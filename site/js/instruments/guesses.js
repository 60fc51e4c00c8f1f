// What the Transformer does with one sequence: its guesses, its attention, and its stream.
import { arcs } from "../charts/arcs.js";
import { bars } from "../charts/bars.js";
import { grid } from "../charts/grid.js";
import { plane, writeLetter } from "../charts/plane.js";
import { walk as drawWalk } from "../charts/walk.js";
import { part, say } from "../shell/dom.js";
import { fixed, formats, percent } from "../shell/format.js";
import { watchPosition } from "./position.js";

const LANE_HEIGHT = 50;

/**
 * @param {HTMLElement} element
 * @param {{word: string, p: number}[]} guesses
 */
export function drawGuesses(element, guesses) {
  const data = guesses.map(({ word, p }) => ({ name: word, value: p }));
  bars(element, data, { title: "The next token", format: formats.tenths, names: 72 });
}

/** @type {Instrument} */
export function walk(figure, engine) {
  const chart = part(figure, "chart");
  // Not on click: while training, the cell is redrawn between press and release.
  chart.onpointerup = (/** @type {Data} */ { target }) => {
    const cell = target.closest("[data-position]");
    if (cell) engine.point({ position: Number(cell.dataset.position) });
  };
  watchPosition(figure, engine, "walk", (data) => {
    const at = data.position;
    drawWalk(chart, data);
    const guess = `“${data.guesses[at]}”, at ${formats.tenths(data.probs[at])}`;
    say(
      part(figure, "verdict"),
      `Here the top guess is ${guess}. The entropy is ${fixed(2)(data.entropies[at])} nats.`,
    );
  });
}

/** @type {Instrument} */
export function heads(figure, engine) {
  watchPosition(figure, engine, "heads", ({ words, position, heads: lanes }) => {
    arcs(
      part(figure, "chart"),
      { words: words.slice(0, position + 1), lanes },
      { height: LANE_HEIGHT * lanes.length },
    );
  });
}

/** @type {Instrument} */
export function lens(figure, engine) {
  watchPosition(figure, engine, "lens", ({ tokens, stages, probs, guesses }) => {
    const options = {
      rowTitle: "token",
      columnTitle: "the guess if the model stopped after",
      format: percent,
      most: 0.4,
    };
    grid(part(figure, "chart"), { rows: tokens, columns: stages, cells: probs }, options);
    drawGuesses(part(figure, "guess"), guesses);
  });
}

/** @type {Instrument} */
export function stream(figure, engine) {
  const draw = (/** @type {Data} */ data) => {
    const byToken = (/** @type {number[]} */ values) =>
      values.map((value, index) => {
        return { name: data.tokens[index], value, style: index === data.answer ? "rule" : "model" };
      });
    const writes = data.stages.map((/** @type {string} */ stage, /** @type {number} */ index) => ({
      name: `${writeLetter(index)}: ${stage}`,
      value: data.logits[index],
    }));
    say(part(figure, "answer"), data.tokens[data.answer]);
    bars(part(figure, "logits"), writes, {
      title: "The answer’s logit",
      format: fixed(2),
      style: "rule",
      domain: [0, 8],
    });
    plane(part(figure, "chart"), data);
    bars(part(figure, "cosines"), byToken(data.cosines), {
      title: "Cosines",
      format: fixed(3),
      domain: [-1, 1],
    });
    bars(part(figure, "guess"), byToken(data.probs), { title: "Probabilities", format: fixed(4) });
  };
  watchPosition(figure, engine, "stream", draw, () => ({ position: engine.focus.position }));
}
