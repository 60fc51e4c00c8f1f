import { label, mark } from "untaught/charts/canvas.js";
import * as d3 from "untaught/charts/d3.js";
import { lines } from "untaught/charts/lines.js";
import { machine, spotlight } from "untaught/charts/machine/index.js";
import { findAll, make, say } from "untaught/shell/dom.js";
import { count, fixed, signed } from "untaught/shell/format.js";

/**
 * @param {Payloads.step} payload
 * @returns {string[]} one for each stage
 */
function narration({ size, unit, parameters, before, truth, losses, weight }) {
  // With as many digits as it takes to show the change.
  const withDigits = (/** @type {number} */ digits) => truth.map((share) => `${fixed(digits)(100 * share)}%`);
  const [was, is] = [1, 2, 3].map(withDigits).find(([a, b]) => a !== b) ?? withDigits(1);
  const way = weight.slope < 0 ? "raised" : "lowered";
  const agrees = weight.slope * weight.nudge < 0;
  const batch = `the whole batch’s loss ${losses[1] <= losses[0] ? "fell" : "rose"} from ${fixed(3)(losses[0])} to ${fixed(3)(losses[1])}`;
  return [
    size === 1
      ? "A step starts with a batch, here of just one example. We will follow one guess in it."
      : `A step starts with a batch of ${size} ${unit}. Of those listed, we will follow the guess that this step changes most, in the first.`,
    `The right answer is “${before.answer}”, and the model gives it ${was}. The further that is from 100%, the larger the loss.`,
    "The blame flows back up the same paths. A wide ribbon means that a small change there would change this guess a lot.",
    `Blame reaches each of the ${count(parameters)} weights, as a slope. The loss falls if this one is ${way}${agrees ? ", so it is" : "; the optimiser’s memory of earlier steps sends it the other way"}: by ${fixed(4)(Math.abs(weight.nudge))}. All the slopes together are the gradient.`,
    `Every weight has had its update. “${before.answer}” ${was === is ? `stayed at ${is}` : `went from ${was} to ${is}`}, and ${batch}. Training is only this, hundreds of times.`,
  ];
}

/**
 * The loss as one weight varies, with the slope where it stands and the nudge that it gets.
 * @param {HTMLElement} element
 * @param {Payloads.Weight} weight
 */
function drawSlope(element, { values, losses, value, loss, slope, nudge, name }) {
  const [low, high] = [Math.min(...losses), Math.max(...losses)];
  const margin = (high - low || 1e-6) * 0.35;
  const digits = Math.min(Math.max(Math.ceil(-Math.log10(margin)), 1), 7);
  const x = {
    title: `the weight ${name}`,
    domain: [values[0], values[values.length - 1]],
    format: fixed(3),
    ticks: [values[0], value, values[values.length - 1]],
  };
  const y = {
    title: "the batch’s loss",
    domain: [low - margin, high + margin],
    format: fixed(digits),
    ticks: [low, high],
  };
  const toValue = lines(element, [{ points: d3.zip(values, losses), style: "truth" }], { x, y, height: 230 });
  const svg = d3.select(element).select("svg");
  const perPixel = toValue(151) - toValue(150);
  const across = (/** @type {number} */ at) => 150 + (at - toValue(150)) / perPixel;
  const up = d3.scaleLinear(y.domain, [192, 26]);
  const [from, to] = [
    [across(value), up(loss)],
    [across(value + nudge), up(loss + slope * nudge)],
  ];
  const group = mark(svg, "g", { class: "blame", "data-slope": slope, "data-nudge": nudge });
  mark(group, "circle", { cx: from[0], cy: from[1], r: 5, class: "outline" });
  mark(group, "path", { d: `M${from}L${to}`, class: "line" });
  mark(group, "circle", { cx: to[0], cy: to[1], r: 5, class: "dot" });
  const side = slope < 0 ? "" : "end";
  label(svg, "before", from[0] + (side ? -8 : 8), from[1] - 14, `halo ${side}`);
  label(
    group,
    `updated by ${signed(4)(nudge)}`,
    to[0] + (side ? 8 : -8),
    to[1] + 18,
    `tint halo strong ${side ? "" : "end"}`,
  );
}

/** @param {Figure<Payloads.step>} figure */
export default function step(figure) {
  const [chart, slope, batch] = ["chart", "slope", "batch"].map((name) => figure.part(name));
  const tabs = findAll(figure.element, "[data-stage-button]");
  let stage = 0;

  /** @param {Payloads.step} payload */
  function draw(payload) {
    tabs.forEach((tab, index) => {
      tab.ariaPressed = String(index === stage);
    });
    say(figure.part("says"), narration(payload)[stage]);
    say(figure.part("next"), stage === tabs.length - 1 ? "From the start" : "Next");
    batch.hidden = stage !== 0;
    slope.hidden = stage !== 3;
    const more =
      payload.size > payload.batch.length ? [`… and ${payload.size - payload.batch.length} more`] : [];
    batch.replaceChildren(...[...payload.batch, ...more].map((text) => make("li", {}, text)));
    const options = {
      backward: stage === 2 || stage === 3,
      was: stage === 4 ? payload.before.probs : undefined,
    };
    machine(chart, stage === 4 ? payload.after : payload.before, options);
    spotlight(chart, stage === 0 || stage === 3 ? () => false : undefined);
    chart.dataset.flowing = ["", "down", "up", "", "down"][stage];
    if (stage === 3) drawSlope(slope, payload.weight);
  }

  /** @param {number} index */
  const turnTo = (index) => {
    stage = index % tabs.length;
    figure.redraw();
  };
  tabs.forEach((tab, index) => {
    tab.onclick = () => turnTo(index);
  });
  figure.part("next").onclick = () => turnTo(stage + 1);
  figure.watch(draw, { follows: "rest", isOfAnyMoment: true });
}
