// One figure on a page: what its drawing is given, and how the box keeps the reader told.
import { typefaceMark } from "../charts/canvas.js";
import { find, findAll, say, tell } from "./dom.js";
import { View } from "./view.js";

const NEARLY_IN_VIEW = "200px";

/**
 * @template P the payload of its view
 * @template {Engine} [E=Engine]
 */
export class Figure {
  /** @type {View | undefined} */
  view;
  /** @type {(() => void)[]} */
  #undo = [];
  /** @type {(() => void)[]} */
  #redraws = [];
  #width = 0;
  #typeface = 0;
  #failure = "";

  /**
   * @param {HTMLElement} element
   * @param {E} engine
   */
  constructor(element, engine) {
    this.element = element;
    this.engine = engine;
    /** @type {import("./view.js").Placing} */
    this.placing = JSON.parse(find(element, ":scope > script[data-placing]").textContent);
    for (const poster of findAll(element, ".poster")) poster.remove();
    const resizing = new ResizeObserver(() =>
      setTimeout(() => element.clientWidth !== this.#width && this.redraw()),
    );
    resizing.observe(element);
    this.#undo.push(() => resizing.disconnect());
    element.addEventListener("toggle", () => this.redraw(), { capture: true });
    document.fonts.addEventListener("loadingdone", () => typefaceMark() !== this.#typeface && this.redraw());
  }

  /**
   * The element that its template marked with `data-part="name"`.
   * @param {string} name
   */
  part(name) {
    return find(this.element, `[data-part="${name}"]`);
  }

  /** @param {() => void} listener called now, and after every change to the run */
  onChange(listener) {
    this.#undo.push(this.engine.onChange(listener));
  }

  /**
   * One of its Python's own functions, which needs no run.
   * @param {string} name
   * @param {object} args
   * @returns {Promise<Data>} it throws if that fails
   */
  async call(name, args) {
    const { payload, error } = await this.engine.ask({ figure: this.placing.figure, call: name, args });
    if (error) throw new Error(error);
    return payload;
  }

  /** Whether it shows a run other than the reader's, which they cannot edit. */
  get isAnothers() {
    return this.view?.answer?.wish.link !== undefined;
  }

  /**
   * Returns a function that draws a payload now, and again whenever the figure changes width.
   * A payload's `verdict` and `note` go into the parts of those names.
   * @param {(payload: P) => void} draw
   */
  drawer(draw) {
    /** @type {Data} */
    let latest;
    const show = (/** @type {P} */ payload) => {
      latest = payload;
      [this.#width, this.#typeface] = [this.element.clientWidth, typefaceMark()];
      try {
        for (const name of ["verdict", "note"])
          if (name in latest && this.part(name)) tell(this.part(name), latest[name]);
        if (this.#width) draw(payload);
        this.#failure = "";
      } catch (error) {
        this.fail(error);
      }
      light(this.element, this.engine.focus.lit);
    };
    this.#redraws.push(() => latest && show(latest));
    return show;
  }

  redraw() {
    for (const redraw of this.#redraws) redraw();
  }

  /** @param {unknown} error */
  fail(error) {
    reportError(error);
    this.#failure = String(error);
    this.#complain(this.#failure);
  }

  /**
   * Keep the figure drawn from its view in Python.
   * @param {(payload: P) => void} draw
   * @param {import("./view.js").ViewOptions} [options]
   */
  watch(draw, options = {}) {
    const { element, engine } = this;
    const [view, show] = [new View(this.placing, options), this.drawer(draw)];
    this.view = view;
    engine.views.add(view);
    const sighting = new IntersectionObserver(
      (entries) => {
        view.visible = Boolean(entries.at(-1)?.isIntersecting);
        engine.update();
      },
      { rootMargin: NEARLY_IN_VIEW },
    );
    sighting.observe(element);
    this.#undo.push(() => engine.views.delete(view) && sighting.disconnect());
    /** @type {unknown} */
    let drawn;
    this.onChange(() => {
      const isStale = view.isStale(engine);
      if (view.answer !== drawn && view.answer?.payload) show(view.answer.payload);
      drawn = view.answer;
      element.ariaBusy = String(isStale && engine.isLive && !engine.isBroken);
      element.toggleAttribute("data-outdated", engine.isBroken || (isStale && !engine.playing));
      element.toggleAttribute("data-unanswered", engine.isAhead(view) || (isStale && engine.isUnloaded));
      this.#complain(view.answer?.error ?? this.#failure);
      this.label(engine.labelOf(view, isStale));
    });
  }

  /** @param {string} text what the picture is of, if that is not the reader's model as it is now */
  label(text) {
    const source = find(this.element, ":scope > .figure-head .source");
    if (source) say(source, text);
  }

  /** @param {string} problem */
  #complain(problem) {
    this.element.toggleAttribute("data-failed", Boolean(problem));
    say(find(this.element, ":scope > .failure"), problem && `This figure could not be drawn. ${problem}`);
  }

  remove() {
    for (const undo of this.#undo) undo();
    this.element.remove();
  }
}

/**
 * Mark every picture and mention of a head.
 * @param {ParentNode} root
 * @param {string | undefined} head
 */
export function light(root, head) {
  for (const each of findAll(root, "[data-head]")) each.classList.toggle("lit", each.dataset.head === head);
}
