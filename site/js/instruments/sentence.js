// The agreement model at work on one sentence: its arcs and its guess, and the arithmetic behind them.
import { arcs } from "../charts/arcs.js";
import { bars } from "../charts/bars.js";
import { worked as drawWorked } from "../charts/worked.js";
import { find, findAll, part, say } from "../shell/dom.js";
import { formats, percent } from "../shell/format.js";
import { wireTyping } from "./typing.js";

/** @param {Engine} engine */
const chosen = ({ focus: { text, draw, moment } }) => ({ text, draw, moment });

/** @type {Instrument} */
export function sentence(figure, engine) {
  const draw = (/** @type {Data} */ data) => {
    const heads = data.heads.map((/** @type {number[]} */ weights, /** @type {number} */ index) => ({
      name: `head ${index + 1}`,
      weights,
    }));
    const lanes = heads.length > 1 ? [...heads, { name: "mean", weights: data.mean }] : heads;
    const roles = [
      { at: data.subject, name: "subject", style: "subject" },
      { at: data.near, name: "near noun", style: "truth dotted" },
    ];
    const height = [130, 160, 190, 215][heads.length - 1];
    arcs(part(figure, "arcs"), { words: data.words, lanes }, { height, shares: true, roles });
    const verbs = ["is", "are"].map((verb) => ({
      name: `p(${verb})`,
      value: data.probs[verb],
      strong: verb === data.guess,
    }));
    const rest = { name: "other words", value: data.probs.other, style: "truth" };
    bars(part(figure, "guess"), [...verbs, rest], { title: "The guess", format: formats.tenths });
    say(part(figure, "verdict"), data.verdict);
  };
  engine.watch(figure, "sentence", draw, { args: () => chosen(engine) });

  const form = part(/** @type {HTMLElement} */ (figure.parentElement), "typing");
  const input = find(form, "input");
  wireTyping(form, engine, input.placeholder);
  part(form, "new-sentence").onclick = () => {
    form.reset();
    engine.point({ text: "", draw: (engine.focus.draw ?? 0) + 1 });
  };
  for (const word of findAll(form, "[data-word]")) {
    word.onclick = () => {
      input.value = `${input.value.trim()} ${word.dataset.word}`.trim();
    };
  }
}

/** @type {Instrument} */
export function worked(figure, engine) {
  const draw = (/** @type {Data} */ data) => {
    drawWorked(part(figure, "chart"), data);
    const source =
      data.heads > 1
        ? `This is head 1. The read-out turns all ${data.heads} mixes`
        : "The read-out turns the mix";
    say(
      part(figure, "verdict"),
      `${source} into ${percent(data.probs.is)} for “is” and ${percent(data.probs.are)} for “are”.`,
    );
  };
  engine.watch(figure, "worked", draw, { args: () => chosen(engine) });
}
