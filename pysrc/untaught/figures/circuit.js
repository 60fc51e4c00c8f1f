import { wiring } from "untaught/charts/wiring.js";
import { offer } from "untaught/shell/dom.js";

/** @param {Figure<Payloads.circuit>} figure */
export default function circuit(figure) {
  const choice = figure.part("skill");
  /** @type {string | undefined} */
  let skill;
  choice.onchange = () => {
    skill = choice.value;
    figure.engine.update();
  };
  const draw = (/** @type {Payloads.circuit} */ { shape, edges, skills, skill: shown, verdict }) => {
    offer(
      choice,
      skills.map((name) => [name, name]),
      skill && skills.includes(skill) ? skill : shown,
    );
    choice.parentElement.hidden = skills.length < 2;
    const description = `${verdict} ${edges.map(({ sender, receiver }) => `${sender} feeds ${receiver}`).join(", ")}`;
    wiring(figure.part("chart"), shape, {
      edges,
      description,
      style: ["rule", "trap", "ordinary"].includes(shown) ? shown : "copy",
    });
  };
  figure.watch(draw, { follows: "rest", args: () => ({ skill }) });
}
