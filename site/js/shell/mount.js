// Brings the figures on a page to life, with the tools that they all have.
import { find, findAll, make, say } from "./dom.js";
import { exportFigure } from "./export-figure.js";
import { Figure, light } from "./figure.js";
import { present } from "./present.js";
import { copyFigure } from "./share.js";

/** @typedef {Record<string, (figure: Figure<Data, Data>) => void>} Drawings by the address of the drawing */

/**
 * A twin that stays at the moment on show, beside the figure, which goes back to now.
 * @param {Figure<Data, RunEngine>} figure
 * @param {HTMLElement} blank the figure as the builder wrote it
 * @param {Drawings} drawings
 */
function pin(figure, blank, drawings) {
  const { element, engine } = figure;
  const twin = /** @type {HTMLElement} */ (blank.cloneNode(true));
  const at = engine.focus.moment ?? engine.run.step;
  const placing = {
    figure: figure.placing.figure,
    args: figure.placing.args,
    options: figure.placing.options,
    at,
    edits: engine.run.events.filter(({ step, setting }) => step === at && !setting).length,
  };
  find(twin, ":scope > script[data-placing]").textContent = JSON.stringify(placing);
  for (const each of [twin, ...findAll(twin, "[id]")]) each.removeAttribute("id");
  for (const each of findAll(twin, "figcaption, .control:has([data-setting]), [data-tool=embed]"))
    each.remove();
  const pair = make("div", { className: "pair wide" });
  element.replaceWith(pair);
  pair.append(twin, element);
  const [pinned, { origin }] = [mount(twin, engine, drawings), engine.run];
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
  pinned.onChange(() => (engine.run.origin !== origin || engine.run.step < at) && unpin());
  engine.point({ moment: undefined });
}

/**
 * @param {HTMLElement} element
 * @param {Engine} engine
 * @param {Drawings} drawings
 */
export function mount(element, engine, drawings) {
  const blank = /** @type {HTMLElement} */ (element.cloneNode(true));
  /** @type {Figure<Data, Data>} */
  const figure = new Figure(element, engine);
  try {
    drawings[String(element.dataset.drawing)](figure);
  } catch (error) {
    figure.fail(error);
  }
  for (const button of findAll(element, "[data-save]")) {
    const pictured = button.closest("[data-figure]");
    const name = () => `${engine.stem}-${pictured.dataset.figure}`;
    button.onclick = () => exportFigure(pictured, name(), button.dataset.save);
  }
  /** @type {Record<string, (button: HTMLElement) => void>} */
  const tools = {
    more: (button) => (button.ariaExpanded = String(button.ariaExpanded !== "true")),
    embed: () => copyFigure(figure),
    pin: () => pin(figure, blank, drawings),
    present: () => present(element, engine),
  };
  for (const button of findAll(element, "[data-tool]"))
    button.onclick = () => tools[button.dataset.tool](button);
  const pinButton = find(element, ":scope > .figure-head [data-tool=pin]");
  if (pinButton) {
    figure.onChange(() => {
      pinButton.hidden = !figure.view?.canRewind || figure.isAnothers || !engine.hasPast;
    });
  }
  return figure;
}

/**
 * Pointing at a head's name or picture lights it up everywhere.
 * @param {HTMLElement} root
 * @param {Engine} engine
 */
export function linkHeads(root, engine) {
  const notice = (/** @type {Event} */ { target }) => {
    const lit = /** @type {Data} */ (target).closest?.("[data-head]")?.dataset.head;
    if (lit !== engine.focus.lit) engine.point({ lit });
  };
  root.addEventListener("pointerover", notice);
  root.addEventListener("focusin", notice);
  /** @type {string | undefined} */
  let shown;
  engine.onChange(() => {
    if (shown !== engine.focus.lit) light(root, engine.focus.lit);
    shown = engine.focus.lit;
  });
}
