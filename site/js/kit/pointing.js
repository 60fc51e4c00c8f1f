// Several figures look at one position in one sequence. Choosing it in any of them moves them all.
import { bars } from "../charts/bars.js";
import { keepBox } from "../history/boxes.js";
import { find, part, say } from "../shell/dom.js";
import { formats } from "../shell/format.js";

const CONTEXT = 5;

/** @param {Engine} engine */
export const sequenceOf = ({ focus: { text, draw } }) => ({
  text: text || undefined,
  draw: draw || undefined,
});

/** @param {Engine} engine */
const pointedAt = (engine) => ({ ...sequenceOf(engine), position: engine.focus.position });

/**
 * Keep a figure with a position slider drawn from its view of the chosen position.
 * @template {{place: Payloads.Place}} P
 * @param {Figure<P>} figure
 * @param {(payload: P) => void} draw
 * @param {() => object} [more] arguments of its own
 */
export function watchPosition(figure, draw, more = () => ({})) {
  const { engine } = figure;
  const slider = figure.part("position");
  if (slider) slider.oninput = () => engine.point({ position: Number(slider.value) });
  const drawAll = (/** @type {P} */ payload) => {
    const { words, position } = payload.place;
    const read = words.slice(0, position + 1);
    if (slider) {
      slider.max = words.length - 1;
      slider.value = engine.focus.position ?? position;
      slider.ariaValueText = `${position}, after ${read.at(-1)}`;
      say(figure.part("context"), `${read.length > CONTEXT ? "… " : ""}${read.slice(-CONTEXT).join(" ")}`);
    }
    draw(payload);
  };
  figure.watch(drawAll, { args: () => ({ ...pointedAt(engine), ...more() }) });
}

/**
 * @param {HTMLElement} element
 * @param {Payloads.Guess[]} guesses
 */
export function drawGuesses(element, guesses) {
  const data = guesses.map(({ word, p }) => ({ name: word, value: p }));
  bars(element, data, { title: "The next token", format: formats.tenths, names: 72 });
}

/**
 * A form whose text the figures are pointed at, once Python has found that the model can read it.
 * @param {Figure} figure
 * @param {string} [example] read if nothing has been typed
 * @returns {() => Promise<boolean>} does the same as submitting it
 */
export function wireTyping(figure, example = "") {
  const { engine } = figure;
  const form = figure.part("typing");
  const [input, problem] = [find(form, "input"), part(form, "problem")];
  const report = (/** @type {string} */ message) => {
    say(problem, message);
    input.ariaInvalid = String(Boolean(message));
  };
  // A final space counts, to a model that reads letters.
  const typed = () => (input.value.trim() ? input.value.trimStart() : example);
  const submit = async () => {
    const text = typed();
    const { error } = await engine.ask({ figure: "typing", args: { text } });
    report(error ?? "");
    figure.element.toggleAttribute("data-refused", Boolean(error));
    if (!error && text !== (engine.focus.text ?? "")) engine.point({ text, position: undefined });
    return !error;
  };
  // Not the submit event, which a sandboxed frame never fires.
  part(form, "read").onclick = (/** @type {Event} */ event) => {
    event.preventDefault();
    submit();
  };
  input.oninput = () => report("");
  const versions = keepBox(figure, input, submit);
  versions?.standing().then((kept) => {
    input.value ||= kept?.text ?? "";
  });
  const another = part(form, "another");
  if (another) {
    another.onclick = () => {
      input.value = "";
      versions?.setAside();
      figure.element.removeAttribute("data-refused");
      report("");
      engine.point({ text: "", draw: (engine.focus.draw ?? 0) + 1, position: undefined });
    };
  }
  let [shown, python] = ["", engine.python];
  figure.onChange(() => {
    const text = engine.focus.text ?? "";
    // A new world forgets the focus, but what was typed stays in the box.
    if (text !== shown && text !== typed() && engine.focus.text !== undefined) input.value = text;
    if (text !== shown) figure.element.removeAttribute("data-refused");
    if (text !== shown || (engine.python && engine.python !== python)) report("");
    [shown, python] = [text, engine.python];
  });
  return submit;
}
