import { arcs } from "untaught/charts/arcs.js";
import { watchPosition } from "untaught/kit/pointing.js";

const LANE_HEIGHT = 50;

/** @param {Figure<Payloads.heads>} figure */
export default function heads(figure) {
  watchPosition(figure, ({ place: { words, position }, lanes }) => {
    arcs(
      figure.part("chart"),
      { words: words.slice(0, position + 1), lanes },
      { height: LANE_HEIGHT * lanes.length },
    );
  });
}
