// Several instruments look at one position in a sequence. Each has a slider that moves them all.
import { part, say } from "../shell/dom.js";

const CONTEXT = 5;

/** @param {Engine} engine */
export const pointedAt = ({ focus: { text, position } }) => ({ text, position });

/**
 * Keep a figure drawn from a view of the chosen position.
 * @param {HTMLElement} figure
 * @param {Engine} engine
 * @param {string} view
 * @param {(data: Data) => void} draw
 * @param {() => object} [args]
 */
export function watchPosition(figure, engine, view, draw, args = () => pointedAt(engine)) {
  const slider = part(figure, "position");
  slider.oninput = () => engine.point({ position: Number(slider.value) });
  const drawAll = (/** @type {Data} */ data) => {
    const read = data.words.slice(0, data.position + 1);
    slider.max = data.words.length - 1;
    slider.value = engine.focus.position ?? data.position;
    slider.ariaValueText = `${data.position}, after ${read.at(-1)}`;
    say(part(figure, "context"), `${read.length > CONTEXT ? "… " : ""}${read.slice(-CONTEXT).join(" ")}`);
    draw(data);
  };
  engine.watch(figure, view, drawAll, { args });
}
