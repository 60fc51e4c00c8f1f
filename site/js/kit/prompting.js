// A figure's own prompt, and the heads that are off, which all the figures share.
import { keepBox } from "../history/boxes.js";
import { find, make, say, tell } from "../shell/dom.js";

const TYPING_PAUSE_MS = 120;

/**
 * @param {string} word
 * @param {string} [under]
 */
export const chip = (word, under) =>
  make("span", { className: "chip" }, make("span", {}, word), ...(under ? [make("small", {}, under)] : []));

/**
 * @param {ModelFigure} figure
 * @param {{seesHeads?: boolean}} [options]
 */
export function wirePrompt(figure, { seesHeads = true } = {}) {
  const { engine, placing, element } = figure;
  const [box, notice, reset] = ["prompt", "off", "reset"].map((name) => figure.part(name));
  // The panel's prompt, or that of a figure which stands alone, is the link's own text.
  const name = element.closest("[data-demo]") ? "" : element.id.replace("figure-", "");
  const own = placing.args?.text ?? placing.shipped?.payload.text ?? "";
  const typed = () => (name ? engine.focus.texts?.[name] : engine.focus.text);
  /** @type {string[]} those that the page switched off, in this figure alone */
  let placedOff = [placing.args?.off ?? []].flat();
  const off = () => (seesHeads ? [...new Set([...placedOff, ...(engine.focus.off ?? [])])] : []);
  let [shown, timer] = [typed() ?? own, 0];
  box.value = shown;

  /** @param {string} text */
  function type(text) {
    clearTimeout(timer);
    shown = text;
    if (box.value !== text) box.value = text;
    const chosen = text === own ? undefined : text;
    engine.point(name ? { texts: { ...engine.focus.texts, [name]: chosen } } : { text: chosen });
  }

  /** @param {string[]} heads all that are to be off here */
  function switchOff(heads) {
    placedOff = placedOff.filter((head) => heads.includes(head));
    engine.point({ off: heads.filter((head) => !placedOff.includes(head)) });
  }

  box.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(() => type(box.value), TYPING_PAUSE_MS);
  };
  keepBox(figure, box, type);
  reset.onclick = () => type(own);
  find(notice, "button").onclick = () => switchOff([]);
  figure.onChange(() => {
    if ((typed() ?? own) !== shown) box.value = shown = typed() ?? own;
    const error = figure.view?.answer?.error ?? "";
    say(figure.part("problem"), error);
    box.ariaInvalid = String(Boolean(error));
    [reset.hidden, notice.hidden] = [shown === own, !off().length];
    tell(find(notice, "span"), `Switched off: ${off().join(", ")}.`);
  });
  const args = () => {
    const isAsPlaced = String(off()) === String(placing.args?.off ?? "");
    return { text: typed() === own ? undefined : typed(), off: isAsPlaced ? undefined : off() };
  };
  return { type, off, switchOff, args };
}
