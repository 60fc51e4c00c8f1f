import { sequenceOf, wireTyping } from "untaught/kit/pointing.js";
import { say } from "untaught/shell/dom.js";

/** @param {Figure<Payloads.ask>} figure */
export default function ask(figure) {
  wireTyping(figure, figure.placing.options?.example ?? "");
  const draw = (/** @type {Payloads.ask} */ { question, answer, remark, good }) => {
    say(figure.part("question"), question);
    say(figure.part("answer"), answer || "(nothing)");
    say(figure.part("remark"), good === null ? remark : `${good ? "✓" : "✕"} ${remark}`);
    figure.part("remark").className = good === null ? "" : good ? "right" : "wrong";
  };
  // An emptied box overrides the question that the author placed.
  const args = () => ({ ...sequenceOf(figure.engine), text: figure.engine.focus.text });
  figure.watch(draw, { args });
}
