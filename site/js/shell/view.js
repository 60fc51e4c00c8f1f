import { find, responsive } from "./dom.js";

/**
 * @typedef {object} ViewOptions
 * @property {() => object} [args] the reader's choices that the view depends on
 * @property {"steps" | "rest" | "run"} [follows] every step, the weights once training stops, or a new run
 */

/**
 * The untrained model's data for a view, as the builder wrote it into the figure.
 * @param {HTMLElement} figure
 * @param {string} name
 * @returns {Data}
 */
export const preview = (figure, name) => JSON.parse(find(figure, `[data-preview="${name}"]`).textContent);

/** One figure's data from Python, and whether it is still that of the run on show. */
export class View {
  visible = false;
  #stamp = "";
  /** @type {Data} */
  #undrawn;

  /**
   * @param {HTMLElement} figure
   * @param {string} name
   * @param {(data: Data) => void} draw
   * @param {ViewOptions} options
   */
  constructor(figure, name, draw, { args = () => ({}), follows = "steps" }) {
    this.figure = figure;
    this.name = name;
    this.args = args;
    this.follows = follows;
    this.show = responsive(figure, draw);
    this.show(preview(figure, name));
  }

  /**
   * @param {Frame} frame
   * @param {object} args
   */
  #stampFor(frame, args) {
    return JSON.stringify([this.follows === "run" ? frame.run : frame.revision, args]);
  }

  /** @param {Frame} frame */
  isStale(frame) {
    return this.#stamp !== this.#stampFor(frame, this.args());
  }

  /**
   * @param {Frame} frame
   * @param {object} args as they were when it was asked for
   * @param {Data} data
   */
  receive(frame, args, data) {
    this.#stamp = this.#stampFor(frame, args);
    this.#undrawn = data;
  }

  forget() {
    this.#stamp = "";
  }

  /** @param {Frame | null} frame null while there is no Python to ask */
  draw(frame) {
    if (this.#undrawn && !this.#undrawn.error) this.show(this.#undrawn);
    this.#undrawn = undefined;
    this.figure.ariaBusy = String(frame !== null && this.isStale(frame));
  }
}
