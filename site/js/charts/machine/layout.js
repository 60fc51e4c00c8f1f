// Where each part of the machine goes. Tokens run across and depth runs down, at every width.
import { widest } from "../canvas.js";

export const STRIP = 16;
const NARROW = 620;

/**
 * @typedef {{x: number, y: number, width: number, height: number}} Box
 * @typedef {{word: string, x: number, from: number, to: number}} Column the tokens from `from` up to `to`
 */

/**
 * The last few tokens, and one column for all those before them.
 * @param {string[]} words
 * @param {number} left
 * @param {number} right
 */
function earlierColumns(words, left, right) {
  const earlier = words.slice(0, -1);
  const needs = Math.min(Math.max(widest(earlier.slice(-6), 13) + 6, 30), 62);
  const room = Math.max(Math.min(Math.floor((right - left) / needs), 12), 2);
  const pooled = earlier.length > room ? earlier.length - room + 1 : 0;
  const spans = earlier.slice(pooled).map((word, index) => ({ word, from: pooled + index, to: pooled + index + 1 }));
  if (pooled) spans.unshift({ word: "…", from: 0, to: pooled });
  const slot = Math.min((right - left) / Math.max(spans.length, 1), 150);
  return { slot, columns: spans.map((span, index) => ({ ...span, x: right - slot * (spans.length - index - 0.5) })) };
}

/**
 * @param {Payloads.Anatomy} anatomy
 * @param {number} width
 */
export function layOut({ words, layers, adds }, width) {
  const isNarrow = width < NARROW;
  const hasCaptions = width > 860;
  const guesses = { x: isNarrow ? 0 : width - Math.min(width * 0.3, 290), width: isNarrow ? width : Math.min(width * 0.3, 290) };
  const bandWidth = isNarrow ? 64 : hasCaptions ? 128 : 96;
  const band = { x: (isNarrow ? width - 2 : guesses.x - 22) - bandWidth, width: bandWidth };
  const [left, right] = [hasCaptions ? 112 : 0, band.x - (isNarrow ? 6 : 18)];
  const { slot, columns } = earlierColumns(words, left, right);
  columns.push({ word: words[words.length - 1], x: band.x + band.width / 2, from: words.length - 1, to: words.length });

  const spare = isNarrow && adds ? 18 : 0; // under a stage, for the guess so far
  const [reach, sweep] = layers.length > 1 ? [58, 38] : [96, 56];
  const stages = [50];
  const placed = layers.map(({ heads, block }) => {
    const top = stages[stages.length - 1] + STRIP;
    const pitch = Math.min((right - left) / heads.length, 150);
    const middle = heads.length > 1 ? right - (pitch * heads.length) / 2 : ((columns[0].x < right ? columns[0].x : left) + right) / 2;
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
    const box = { ...size, x: band.x - size.width - (isNarrow ? 34 : 54), y: joined + 4 + STRIP + spare + 2 };
    stages.push(box.y + box.height + 4);
    return { top, chips, joined, block: box };
  });
  const readOut = stages[stages.length - 1] + STRIP + spare + 22;
  const bars = isNarrow ? readOut + 110 : readOut + 28;
  return { isNarrow, hasCaptions, left, right, slot, columns, band, guesses, stages, layers: placed, readOut, bars, height: bars + 42 };
}

/** @typedef {ReturnType<typeof layOut>} Layout */
