import { heat } from "untaught/charts/heat.js";
import { writeRound } from "untaught/kit/round.js";
import { findAll, make, offer, say, tell } from "untaught/shell/dom.js";
import { formats } from "untaught/shell/format.js";
import { messageIn } from "untaught/shell/messages.js";

const NOBODY = -1;
const STEPS_ON = 60;

/** @typedef {{targets: number[], favoured: number[]}} Plan */

/** @type {Record<string, (seats: number[]) => Plan>} */
const PLANS = {
  neighbour: (seats) => ({ targets: seats.map((seat) => (seat + 1) % seats.length), favoured: [] }),
  yourself: (seats) => ({ targets: seats, favoured: seats }),
  none: (seats) => ({ targets: seats.map(() => NOBODY), favoured: [] }),
  cheat: (seats) => ({ targets: seats, favoured: [0] }),
};

/** @param {Figure<Payloads.rewrite>} figure */
export default function rewrite(figure) {
  const { engine } = figure;
  const presets = findAll(figure.element, "[data-plan]");
  const complain = messageIn(figure.part("problem"), engine);
  /** @type {Payloads.rewrite} */
  let shown;
  /** @type {Plan | undefined} */
  let plan;
  let luck = 0;

  /** @param {Plan} chosen */
  function choose(chosen) {
    plan = chosen;
    engine.update();
  }

  function showChoices() {
    const { players } = shown;
    const { targets, favoured } = plan ?? shown;
    const own = figure.part("own");
    if (own.dataset.players !== String(players)) {
      own.dataset.players = String(players);
      own.replaceChildren(
        ...players.map((name) =>
          make("label", { className: "control" }, make("span", { translate: false }, name), make("select")),
        ),
      );
    }
    const choices = [
      ...players.map((name, seat) => [`avoid ${seat}`, `avoids ${name}`]),
      ...players.map((name, seat) => [`favour ${seat}`, `favours ${name}`]),
      [`avoid ${NOBODY}`, "has no rule"],
    ];
    findAll(own, "select").forEach((select, seat) => {
      offer(select, choices, `${favoured.includes(seat) ? "favour" : "avoid"} ${targets[seat]}`);
    });
    for (const button of presets) {
      const preset = PLANS[button.dataset.plan]([...players.keys()]);
      button.ariaPressed = String(JSON.stringify(preset) === JSON.stringify({ targets, favoured }));
    }
  }

  for (const button of presets)
    button.onclick = () => choose(PLANS[button.dataset.plan]([...shown.players.keys()]));
  figure.part("own").onchange = () => {
    const picks = findAll(figure.part("own"), "select").map(({ value }) => value.split(" "));
    choose({
      targets: picks.map(([, seat]) => Number(seat)),
      favoured: [...picks.keys()].filter((seat) => picks[seat][0] === "favour"),
    });
  };
  figure.part("apply").onclick = async () => {
    const { targets, favoured } = plan ?? shown;
    plan = { targets, favoured };
    engine.play(false);
    if (shown.replaces) engine.send("undo", { everything: false });
    complain((await engine.send("edit", { event: shown.event })).error ?? "");
  };
  figure.part("undo").onclick = () => {
    plan = { targets: shown.targets, favoured: shown.favoured };
    engine.send("undo", { everything: false });
  };
  figure.part("train").onclick = async () => {
    engine.play(false);
    engine.send("advance", { steps: STEPS_ON, seconds: 10 });
    engine.send("pause");
  };
  figure.part("again").onclick = () => {
    luck += 1;
    engine.update();
  };

  const draw = (/** @type {Payloads.rewrite} */ payload) => {
    shown = payload;
    const { players, targets, favoured, heads, controls } = payload;
    const outlined = targets.map((target, seat) =>
      target === NOBODY ? seat : target !== seat || favoured.includes(seat) ? target : NOBODY,
    );
    tell(figure.part("after-title"), `After rewriting ${heads.join(" + ")}`);
    tell(figure.part("control-title"), `Control: the same edit in ${controls.join(" + ") || "no head"}`);
    for (const name of /** @type {const} */ (["before", "after", "control"])) {
      const even = 1 / players.length;
      const cells = payload[name].odds.map((row) => row.map((p) => p - even));
      const format = (/** @type {number} */ value) => formats.tenths(value + even);
      const description = figure.part(name).previousElementSibling.textContent;
      heat(figure.part(name), players, cells, {
        description,
        axes: ["caller", "calls"],
        most: even,
        format,
        outlined: name === "before" ? [] : outlined,
      });
    }
    say(figure.part("prediction"), payload.prediction);
    say(figure.part("marking"), payload.marking);
    say(figure.part("damage"), payload.damage);
    writeRound(figure.part("round"), payload.said, Math.ceil(payload.said.length / 4));
    showChoices();
  };
  figure.watch(draw, { follows: "rest", args: () => ({ ...plan, luck: luck || undefined }) });
  figure.onChange(() => {
    if (!shown) return;
    const { run, focus, isBusy } = engine;
    const isOwn = !figure.isAnothers && focus.moment === undefined;
    const isSettled = !isBusy && figure.element.ariaBusy !== "true";
    figure.part("apply").disabled = !isOwn || !isSettled || shown.applied;
    figure.part("undo").disabled = !isOwn || isBusy || !run.undoable;
    figure.part("train").disabled = !isOwn || !isSettled || !shown.applied || run.atLimit;
    const where = figure.isAnothers
      ? "Train a model of your own to keep an edit."
      : shown.applied
        ? "This edit is in your model, and in its link."
        : "This is tried on a copy. Your model is unchanged.";
    say(figure.part("state"), where);
  });
}
