// The prompt and the heads that are off, which the figures share.
import { find, make, say, tell } from "../shell/dom.js";

const TYPING_PAUSE_MS = 120;

/**
 * Until the model is loaded, figures stay with the prompt that they were stored with.
 * @param {Engine} engine
 */
export const promptOf = ({ isLive, focus: { text, off } }) =>
  isLive ? { text, off: off?.length ? off : undefined } : {};

/**
 * @param {string} word
 * @param {string} [under]
 */
export const chip = (word, under) =>
  make("span", { className: "chip" }, make("span", {}, word), ...(under ? [make("small", {}, under)] : []));

/**
 * @param {ModelFigure} figure
 * @param {import("../shell/engine.js").Focus} [own] if its text is not the other figures'
 * @returns {(text: string) => void} does the same as typing
 */
export function wirePrompt(figure, own) {
  const { engine, placing } = figure;
  const [box, off] = [figure.part("prompt"), figure.part("off")];
  const stored = placing.shipped?.payload.text;
  const focus = () => own ?? engine.focus;
  const text = () => focus().text ?? stored;
  let [shown, timer] = [text(), 0];
  box.value = shown;
  const take = () => {
    [focus().text, shown] = [box.value, box.value];
    engine.update();
  };
  box.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(take, TYPING_PAUSE_MS);
  };
  find(off, "button").onclick = () => engine.point({ off: [] });
  figure.onChange(() => {
    if (text() !== shown) box.value = shown = text();
    const [heads, error] = [own ? [] : (engine.focus.off ?? []), figure.view?.answer?.error ?? ""];
    say(figure.part("problem"), error);
    box.ariaInvalid = String(Boolean(error));
    figure.part("owed").hidden = engine.isLive || (shown === stored && !heads.length);
    off.hidden = !heads.length;
    tell(find(off, "span"), `Switched off: ${heads.join(", ")}.`);
  });
  return (typed) => {
    box.value = typed;
    take();
  };
}
