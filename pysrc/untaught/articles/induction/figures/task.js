// The opener: the reader does what the model will be asked to, on letters that nobody has seen before.
import { make, say } from "untaught/shell/dom.js";

const LETTERS = "abcdefghijklmnopqrstuvwxyz";
const [LISTED, REPEATED, CHOICES] = [7, 3, 4];

/** @param {string[]} items */
const shuffled = (items) =>
  items
    .map((item) => ({ item, luck: Math.random() }))
    .sort((a, b) => a.luck - b.luck)
    .map(({ item }) => item);

/** @param {Figure} figure */
export default function task(figure) {
  const [prompt, choices, verdict, again] = ["prompt", "choices", "verdict", "again"].map((name) =>
    figure.part(name),
  );

  function pose() {
    const list = shuffled([...LETTERS]).slice(0, LISTED);
    const [cue, answer] = [list[REPEATED - 1], list[REPEATED]];
    const show = (/** @type {string} */ last) =>
      prompt.replaceChildren(
        `${[...list, ...list.slice(0, REPEATED)].join(" ")} `,
        make("span", { className: "blank" }, last),
      );
    const pick = (/** @type {string} */ letter) => {
      show(answer);
      const how = `Find the earlier “${cue}”, and say what came after it. No amount of practice could have told you it was “${answer}”.`;
      say(verdict, `${letter === answer ? "Yes." : `It is “${answer}”.`} ${how}`);
      for (const button of choices.children) button.disabled = true;
      again.hidden = false;
    };
    const offered = shuffled([
      answer,
      ...shuffled(list.filter((letter) => letter !== answer)).slice(0, CHOICES - 1),
    ]);
    choices.replaceChildren(
      ...offered.map((letter) => make("button", { type: "button", onclick: () => pick(letter) }, letter)),
    );
    show("_");
    say(verdict, "Which letter comes next?");
    again.hidden = true;
  }

  again.onclick = pose;
  pose();
}
