// Training curves: the axis of examples seen, earlier runs, the reader's changes, and rewinding.
import { lines } from "../charts/lines.js";
import { count, percent, settingText, settingValue } from "../shell/format.js";
import { scrubs } from "../shell/rewind.js";

export const SHARE_AXIS = { domain: [0, 1], format: percent, ticks: [0, 0.25, 0.5, 0.75, 1] };
const brief = (/** @type {number} */ value) =>
  value >= 1e6 || (value && value < 1e-3)
    ? value.toExponential(0)
    : Number(value.toPrecision(2)).toLocaleString("en");

/**
 * Wide enough for every point, so that no curve is ever cut off.
 * @param {Payloads.Curves} chart
 * @param {number[]} values
 * @returns {import("../charts/lines.js").Axis}
 */
function axisFor({ title, scale }, values) {
  const [low, high] = [Math.min(...values), Math.max(...values, 0)];
  if (scale === "share") return { title, ...SHARE_AXIS };
  if (scale === "chance")
    return { title, domain: [0, Math.min(Math.max(0.2, Math.ceil(11 * high) / 10), 1)], format: percent };
  if (scale === "linear")
    return { title, domain: [Math.min(Math.floor(low), 0), Math.ceil(high) || 1], format: brief };
  const powers = values.length ? [Math.floor(Math.log10(low)), Math.ceil(Math.log10(high))] : [0, 0];
  return {
    title,
    domain: [10 ** Math.min(powers[0], powers[1] - 2), 10 ** powers[1]],
    log: true,
    format: brief,
  };
}

/**
 * Each value that a setting had while a run was training. One chosen after its last step had no part in it.
 * @param {Page} page
 * @param {Summary} run
 * @param {string} name
 */
function inForce(page, { firstSettings, events, step }, name) {
  const moves = events.filter((event) => event.setting === name && event.step < step);
  const values = [firstSettings[name], ...moves.map(({ value }) => Number(value))];
  const ends = values.length > 2 ? [values[0], undefined, values.at(-1)] : values;
  return ends.map((value) => (value === undefined ? "…" : settingValue(page, name, value))).join(" → ");
}

/**
 * How an earlier run's training differed from that of the one on show.
 * @param {RunEngine} engine
 * @param {Summary} old
 */
function difference({ page, run }, old) {
  const differing = Object.keys(old.settings).filter(
    (name) => inForce(page, old, name) !== inForce(page, run, name),
  );
  return differing.map((name) => `${name} ${inForce(page, old, name)}`).join(", ") || "an earlier run";
}

/**
 * Returns a function that draws curves into one of a figure's parts, which then rewinds the page.
 * @param {Figure} figure
 * @param {HTMLElement} element
 * @param {number} [tallest]
 */
export function timeline(figure, element, tallest = 270) {
  const { engine } = figure;
  let toExamples = (/** @type {number} */ offset) => offset;
  let drawnFor = "";
  const context = () => JSON.stringify([engine.focus.moment, engine.earlier.map(({ identity }) => identity)]);
  scrubs(figure, element, (offset) => toExamples(offset));
  figure.onChange(() => drawnFor && drawnFor !== context() && figure.redraw());

  return (/** @type {Payloads.Curves} */ chart) => {
    const { run, page, focus } = engine;
    const isOwn = !figure.isAnothers;
    const earlier = (isOwn ? engine.earlier : []).flatMap((old) =>
      chart.curves.map(({ metric, style }) => ({
        points: old.history
          .filter((record) => metric in record)
          .map((record) => [record.examples, record[metric]]),
        style: `${style} faint`,
        key: "earlier",
        aside: difference(engine, old),
        owner: old,
      })),
    );
    const series = [
      ...earlier,
      ...chart.curves.map((curve) => ({ ...curve, key: curve.metric, tipped: true })),
    ];
    const points = series.flatMap((each) => each.points);
    const values = [...points.map((point) => point[1]), ...chart.levels.map(({ value }) => value)];
    const own = isOwn ? run.events : [];
    const edits = own.filter(({ setting }) => !setting).map(({ step }) => step);
    const events = [
      ...(chart.moments ?? []).map((moment) => ({
        ...moment,
        key: moment.name.split(" ").at(-1) ?? "",
      })),
      ...own
        .filter(({ setting }) => setting)
        .map(({ step, setting, value }) => ({
          value: step * run.batch,
          name: settingText(page, String(setting), Number(value)),
          key: "change",
        })),
      // Raised, because a trained loss lies low.
      ...[...new Set(edits)].map((step) => ({
        value: step * run.batch,
        name: "edit",
        key: "edit",
        raised: true,
      })),
    ];
    drawnFor = context();
    toExamples = lines(element, series, {
      x: {
        title: `${run.unit} seen`,
        domain: [0, Math.max(chart.end, ...points.map((point) => point[0]))],
        format: count,
      },
      y: axisFor(chart, chart.scale === "log" ? values.filter((value) => value > 0) : values),
      stages: run.stages.map(([name, , end]) => ({ name, end: end * run.batch })),
      levels: chart.levels,
      events,
      height: innerWidth < 700 ? Math.min(tallest, 196) : tallest,
      cursor: isOwn && focus.moment !== undefined ? focus.moment * run.batch : undefined,
      empty: "Measured from the first step",
    });
  };
}

/** @param {Figure<Payloads.Curves>} figure one whose view gives nothing but curves */
export function curvesFigure(figure) {
  figure.watch(timeline(figure, figure.part("chart"), figure.placing.options?.height), {
    follows: "history",
  });
}
