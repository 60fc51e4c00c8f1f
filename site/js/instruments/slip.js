// The opener: the reader finishes a few sentences at speed, and learns which ones were traps.
import { findAll, make, part, say } from "../shell/dom.js";

const SENTENCES = [
  { start: "The key to the cabinet", subject: "key", answer: "is" },
  { start: "The doors behind the heavy boxes", subject: "doors", answer: "are" },
  { start: "The key to the cabinets", subject: "key", answer: "is", lure: "cabinets" },
  { start: "The label on all of those old bottles", subject: "label", answer: "is", lure: "bottles" },
];

/** @type {Instrument} */
export function slip(figure) {
  const [prompt, verdict, again] = ["prompt", "verdict", "again"].map((name) => part(figure, name));
  const buttons = findAll(figure, "[data-verb]");
  const invitation = verdict.textContent;
  /** @type {string[]} */
  let answers = [];

  function outcome() {
    const wrong = SENTENCES.find(({ answer }, index) => answers[index] !== answer);
    if (!wrong)
      return "All four right. Did you slow down on the last two? Their nearest noun pulls the wrong way.";
    const pull = wrong.lure ? `, though “${wrong.lure}” is nearer and pulls the other way` : "";
    return `You slipped on “${wrong.start}”. It takes “${wrong.answer}”, to match “${wrong.subject}”${pull}.`;
  }

  function show() {
    const next = SENTENCES[answers.length];
    const { start, answer } = next ?? SENTENCES[2];
    prompt.replaceChildren(`${start} `, make("span", { className: "blank" }, next ? "___" : answer), " …");
    say(
      verdict,
      !next ? outcome() : answers.length ? `${answers.length + 1} of ${SENTENCES.length}.` : invitation,
    );
    for (const button of buttons) button.hidden = !next;
    again.hidden = Boolean(next);
  }

  for (const button of buttons) {
    button.onclick = () => {
      answers.push(button.dataset.verb);
      show();
      if (!again.hidden) again.focus();
    };
  }
  again.onclick = () => {
    answers = [];
    show();
    buttons[0].focus();
  };
  show();
}
