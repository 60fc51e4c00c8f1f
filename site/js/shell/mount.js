// Brings the figures on a page to life, with the tools that they all have.
import { find, findAll, make, say } from "./dom.js";
import { exportFigure } from "./export-figure.js";
import { Figure, light } from "./figure.js";
import { present } from "./present.js";
import { copyFigure } from "./share.js";

/** @typedef {Record<string, (figure: Figure<Data>) => void>} Drawings by the address of the drawing */

/**
 * A twin that stays at the moment on show, beside the figure, which goes back to now.
 * @param {Figure<Data>} figure
 * @param {HTMLElement} blank the figure as the builder wrote it
 * @param {Drawings} drawings
 */
function pin(figure, blank, drawings) {
  const { element, engine, runs } = figure;
  const twin = /** @type {HTMLElement} */ (blank.cloneNode(true));
  const at = engine.focus.moment ?? engine.frame.step;
  const placing = {
    figure: figure.placing.figure,
    args: figure.placing.args,
    options: figure.placing.options,
    at,
    edits: engine.frame.edits.filter((step) => step === at).length,
    pinned: true,
  };
  find(twin, ":scope > script[data-placing]").textContent = JSON.stringify(placing);
  for (const each of [twin, ...findAll(twin, "[id]")]) each.removeAttribute("id");
  for (const each of findAll(twin, "figcaption, .control:has([data-setting]), [data-tool=embed]"))
    each.remove();
  const pair = make("div", { className: "pair wide" });
  element.replaceWith(pair);
  pair.append(twin, element);
  const [pinned, { origin }] = [mount(twin, runs, drawings), engine.frame];
  const buttons = [element, twin].map((each) => find(each, "[data-tool=pin]"));
  const pinAgain = buttons[0].onclick;
  const unpin = () => {
    pinned.remove();
    pair.replaceWith(element);
    say(buttons[0], "Pin");
    buttons[0].onclick = pinAgain;
  };
  for (const button of buttons) {
    say(button, "Unpin");
    button.onclick = unpin;
  }
  pinned.onChange(() => (engine.frame.origin !== origin || engine.frame.step < at) && unpin());
  engine.point({ moment: undefined });
}

/**
 * @param {HTMLElement} element
 * @param {import("./runs.js").Runs} runs
 * @param {Drawings} drawings
 */
export function mount(element, runs, drawings) {
  const blank = /** @type {HTMLElement} */ (element.cloneNode(true));
  const figure = new Figure(element, runs);
  try {
    drawings[String(element.dataset.drawing)](figure);
  } catch (error) {
    figure.fail(error);
  }
  for (const button of findAll(element, "[data-save]")) {
    const pictured = button.closest("[data-figure]");
    const name = () => `${runs.engine.frame.stem}-${pictured.dataset.figure}`;
    button.onclick = () => exportFigure(pictured, name(), button.dataset.save);
  }
  /** @type {Record<string, (button: HTMLElement) => void>} */
  const tools = {
    more: (button) => (button.ariaExpanded = String(button.ariaExpanded !== "true")),
    embed: () => copyFigure(figure),
    pin: () => pin(figure, blank, drawings),
    present: () => present(element, runs.engine),
  };
  for (const button of findAll(element, "[data-tool]"))
    button.onclick = () => tools[button.dataset.tool](button);
  const pinButton = find(element, ":scope > .figure-head [data-tool=pin]");
  if (pinButton) {
    figure.onChange(() => {
      const follows = figure.view?.follows;
      pinButton.hidden =
        (follows !== "steps" && follows !== "rest") || figure.isAnothers || !runs.engine.isLive;
    });
  }
  return figure;
}

/**
 * Pointing at a head's name or picture lights it up everywhere.
 * @param {Engine} engine
 */
export function linkHeads(engine) {
  const notice = (/** @type {Event} */ { target }) => {
    const lit = /** @type {Data} */ (target).closest?.("[data-head]")?.dataset.head;
    if (lit !== engine.focus.lit) engine.point({ lit });
  };
  addEventListener("pointerover", notice);
  addEventListener("focusin", notice);
  /** @type {string | undefined} */
  let shown;
  engine.onChange(() => {
    if (shown !== engine.focus.lit) light(document, engine.focus.lit);
    shown = engine.focus.lit;
  });
}
