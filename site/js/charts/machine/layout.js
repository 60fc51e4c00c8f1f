// Where each part of the machine goes. Tokens run across and depth runs down, at every width.
import { textWidth } from "../canvas.js";
import * as d3 from "../d3.js";

export const STRIP = 16;
export const LENS_ROOM = 40; // in the stream under each stage, where there is no room beside it
const NARROW = 560;
const MOST_COLUMNS = 19;

/**
 * @typedef {{x: number, y: number, width: number, height: number}} Box
 * @typedef {{word: string, x: number, width: number, from: number, to: number}} Column the tokens from `from` up to `to`
 */

/**
 * A column for each earlier token. Where they do not fit, the least attended are pooled, as "…".
 * @param {Payloads.Anatomy} anatomy
 * @param {number} left
 * @param {number} right
 * @returns {Column[]}
 */
function earlierColumns({ words, layers }, left, right) {
  const heads = layers.flatMap((layer) => layer.heads);
  const needs = (/** @type {string} */ word) => Math.min(Math.max(textWidth(word, 13) + 7, 17), 70);
  const places = d3.range(words.length - 1);
  // In tenths, so that columns do not swap with every step of training.
  const worth = (/** @type {number} */ at) =>
    Math.floor(10 * (d3.max(heads, ({ attention }) => attention[at]) ?? 0)) +
    (at >= places.length - 2 ? 99 : at / places.length);
  const kept = places.toSorted((a, b) => worth(b) - worth(a)).slice(0, MOST_COLUMNS);
  const spansOf = () =>
    places
      .filter((at) => kept.includes(at) || at === 0 || kept.includes(at - 1))
      .map((from, index, starts) => ({
        word: kept.includes(from) ? words[from] : "…",
        from,
        to: starts[index + 1] ?? places.length,
      }));
  while (kept.length > 1 && d3.sum(spansOf(), ({ word }) => needs(word)) > right - left) kept.pop();
  const spans = spansOf();
  const spare = Math.min((right - left - d3.sum(spans, ({ word }) => needs(word))) / spans.length, 100);
  let edge = right - d3.sum(spans, ({ word }) => needs(word) + spare);
  return spans.map((span) => {
    const width = needs(span.word) + spare;
    edge += width;
    return { ...span, x: edge - width / 2, width };
  });
}

/**
 * @param {Payloads.Anatomy} anatomy
 * @param {number} width
 */
export function layOut(anatomy, width) {
  const { words, layers, adds } = anatomy;
  const isNarrow = width < NARROW;
  const hasCaptions = width > 860;
  const beside = Math.min(width * (adds ? 0.3 : 0.24), 290);
  const guesses = isNarrow ? { x: 0, width } : { x: width - beside, width: beside };
  const bandWidth = isNarrow ? 64 : hasCaptions ? 128 : 96;
  const band = { x: (isNarrow ? width - 2 : guesses.x - 22) - bandWidth, width: bandWidth };
  const [left, right] = [hasCaptions ? 112 : 0, band.x - (isNarrow ? 6 : 18)];
  const columns = earlierColumns(anatomy, left, right);
  columns.push({
    word: words[words.length - 1],
    x: band.x + band.width / 2,
    width: band.width,
    from: words.length - 1,
    to: words.length,
  });

  const spare = isNarrow && adds ? LENS_ROOM : 0;
  const [reach, sweep] = layers.length > 1 ? [70, 42] : isNarrow ? [60, 34] : [96, 56];
  const stages = [50];
  const placed = layers.map(({ heads, block }, layer) => {
    const top = stages[stages.length - 1] + STRIP + (layer ? spare : 0);
    const pitch = Math.min((right - left) / heads.length, 150);
    const middle =
      heads.length > 1
        ? right - (pitch * heads.length) / 2
        : ((columns[0].x < right ? columns[0].x : left) + right) / 2;
    const chip = { width: Math.min(pitch - 4, 92), height: pitch < 96 ? 48 : 28 };
    const chips = heads.map((_, index) => ({
      ...chip,
      x: middle + pitch * (index - (heads.length - 1) / 2) - chip.width / 2,
      y: top + reach,
    }));
    const joined = top + reach + chip.height + sweep;
    stages.push(joined + 4);
    if (!block) return { top, chips, joined, block: undefined };
    const size = { width: isNarrow ? 136 : 168, height: 40 };
    const box = {
      ...size,
      x: band.x - size.width - (isNarrow ? 34 : 54),
      y: joined + 4 + STRIP + (spare ? 18 : 2),
    };
    stages.push(box.y + box.height + 4);
    return { top, chips, joined, block: box };
  });
  const readOut = stages[stages.length - 1] + STRIP + (spare ? 18 : 0) + 22;
  const bars = isNarrow ? readOut + 92 : readOut + 28;
  return {
    isNarrow,
    hasCaptions,
    left,
    right,
    columns,
    band,
    guesses,
    stages,
    layers: placed,
    readOut,
    bars,
    height: bars + 52,
  };
}

/** @typedef {ReturnType<typeof layOut>} Layout */
