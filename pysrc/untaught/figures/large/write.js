import { wirePrompt } from "untaught/kit/prompting.js";
import { say } from "untaught/shell/dom.js";
import { isEcho } from "untaught/shell/gestures.js";

const MOST_TOKENS = 120;

/** @param {ModelFigure<Payloads.large.write>} figure */
export default function write(figure) {
  const { engine } = figure;
  const [button, temperature] = [figure.part("write"), figure.part("temperature")];
  /** @type {{seed?: number, count?: number, temperature?: number}} */
  const chosen = {};
  let isWriting = false;
  const prompt = wirePrompt(figure);
  temperature.value = figure.placing.args?.temperature ?? temperature.value;
  say(figure.part("warmth"), Number(temperature.value).toFixed(1));
  button.onclick = (/** @type {MouseEvent} */ click) => {
    if (isEcho(click)) return;
    isWriting = !isWriting;
    if (isWriting) Object.assign(chosen, { seed: (chosen.seed ?? 0) + 1, count: 1 });
    engine.update();
  };
  temperature.oninput = () => {
    chosen.temperature = Number(temperature.value);
    say(figure.part("warmth"), chosen.temperature.toFixed(1));
    engine.update();
  };
  const draw = (/** @type {Payloads.large.write} */ { text, written, count, ended }) => {
    say(figure.part("start"), text);
    say(figure.part("written"), written);
    if (!isWriting || count > Number(chosen.count)) return;
    figure.part("written").parentElement.scrollTop = 1e6;
    isWriting = !ended && count < MOST_TOKENS;
    if (isWriting) chosen.count = count + 1;
    engine.update();
  };
  figure.watch(draw, { args: () => ({ ...prompt.args(), ...chosen }) });
  figure.onChange(() => {
    button.disabled = temperature.disabled = !engine.isLive || !engine.python;
    isWriting &&= !button.disabled && !figure.view?.answer?.error;
    say(button, isWriting ? "Stop" : "Write");
  });
}
