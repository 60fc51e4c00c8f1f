import { canvas, dodge, fit, label, mark, textWidth, widest } from "./canvas.js";
import * as d3 from "./d3.js";

/**
 * @typedef {object} Series
 * @property {number[][]} points
 * @property {string} style class names: a colour, and any of `dashed`, `dotted`, `faint`
 * @property {string} [name] written at the end of the line
 * @property {string} [aside] written quietly beside a faint line
 * @property {unknown} [owner] faint lines with the same one share their aside
 * @property {string} [key] for `data-series`
 * @property {"line" | "dots"} [as]
 * @property {boolean} [tipped] a dot marks how far the line has got
 *
 * @typedef {object} Axis
 * @property {string} title
 * @property {number[]} domain
 * @property {(value: number) => string} format
 * @property {boolean} [log]
 * @property {number[]} [ticks]
 *
 * @typedef {object} Options
 * @property {Axis} x
 * @property {Axis} y
 * @property {number} [height]
 * @property {{value: number, name: string}[]} [levels] horizontal references, such as a floor
 * @property {{value: number, name: string, key: string, raised?: boolean}[]} [events] vertical ones
 * @property {{name: string, end: number}[]} [stages] stretches of the x axis, each given the same width
 * @property {number} [cursor]
 * @property {boolean} [legend] name the series above the plot instead of at their ends
 * @property {string} [empty] shown while there are no points
 */

const ROW = 17;

/**
 * @param {Axis} axis
 * @param {number[]} range
 * @param {number} count of ticks, roughly
 */
function scaleFor({ log, domain, ticks }, range, count) {
  const scale = (log ? d3.scaleLog(domain, range) : d3.scaleLinear(domain, range)).clamp(true);
  const every = Math.ceil(Math.log10(domain[1] / domain[0]) / (count + 1));
  const powers = () =>
    d3.range(Math.ceil(Math.log10(domain[0])), Math.log10(domain[1]) + 1e-9, every).map((n) => 10 ** n);
  return { scale, ticks: ticks ?? (log ? powers() : scale.ticks(count)) };
}

/**
 * @param {Series[]} named
 * @param {number} width
 */
function legendLayout(named, width) {
  let [x, y] = [0, 8];
  return named.map((series) => {
    const text = fit(series.name ?? "", width - 30);
    const needs = 26 + textWidth(text);
    if (x && x + needs > width) [x, y] = [0, y + ROW];
    x += needs + 14;
    return { series, text, x: x - needs - 14, y };
  });
}

/**
 * @param {Series[]} series
 * @param {Options} options
 */
function describe(series, { x, y, levels = [], events = [], empty }) {
  const ends = series.flatMap(({ name, points, as }) => {
    if (!name || !points.length) return [];
    const [low, high] = [Math.min, Math.max].map((pick) =>
      y.format(pick(...points.map((point) => point[1]))),
    );
    if (as === "dots") return `${name}: ${points.length} points, from ${low} to ${high}`;
    return `${name} starts at ${y.format(points[0][1])} and ends at ${y.format(points[points.length - 1][1])}`;
  });
  // Series with no names are told together.
  const values = series.flatMap(({ points }) => points.map((point) => point[1]));
  if (!ends.length && values.length)
    ends.push(
      `${values.length} points, from ${y.format(Math.min(...values))} to ${y.format(Math.max(...values))}`,
    );
  const references = [
    ...levels.map(({ name, value }) => `${name} is ${y.format(value)}`),
    ...events.map(({ name, value }) => `${name} at ${x.format(value)}`),
  ];
  return [
    `${y.title} against ${x.title}`,
    ...(ends.length ? ends : [empty ?? []].flat()),
    ...references,
  ].join(". ");
}

/**
 * Name each owner's faint lines where no other line is nearer. A name with no such place goes under the chart.
 * @param {Canvas} svg
 * @param {Series[]} series
 * @param {(point: number[]) => number[]} place
 * @param {{left: number, right: number, top: number, bottom: number}} plot
 */
function labelAsides(svg, series, place, { left, right, top, bottom }) {
  const faint = [
    ...d3.group(
      series.filter(({ aside, points }) => aside && points.length),
      ({ owner, aside }) => owner ?? aside,
    ),
  ];
  const unplaced = [];
  for (const [, own] of faint.reverse()) {
    const text = fit(String(own[0].aside), (right - left) / 2);
    const half = textWidth(text) / 2;
    const others = series
      .filter((each) => !own.includes(each))
      .flatMap(({ points }) => alongLine(points.map(place)));
    const taken = svg
      .selectAll("text")
      .nodes()
      .map((/** @type {Data} */ node) => node.getBBox());
    const spots = own.flatMap(({ points }, line) =>
      points.map(place).flatMap(([x, y]) => [
        [x, y - 9, line],
        [x, y + 10, line],
      ]),
    );
    const free = spots.filter(
      ([x, y]) =>
        x - half > left &&
        x + half < right &&
        y > top - 4 &&
        y < bottom - 6 &&
        taken.every(
          (box) =>
            Math.abs(box.x + box.width / 2 - x) > half + box.width / 2 + 4 ||
            Math.abs(box.y + box.height / 2 - y) > 14,
        ),
    );
    const clearance = (/** @type {number[]} */ [x, y]) =>
      d3.min(others, ([a, b]) => Math.hypot(Math.max(Math.abs(a - x) - half, 0), b - y)) ?? x;
    const best = d3.greatest(free, clearance);
    if (best && clearance(best) > 12)
      label(svg, text, best[0], best[1], `${own[best[2]].style} axis middle halo`);
    else unplaced.push(own[0].aside);
  }
  if (!unplaced.length) return;
  const [height, width] = ["height", "width"].map((name) => Number(svg.attr(name)));
  let [x, y] = [0, height + ROW / 2 - 1];
  for (const name of ["Also faint:", ...new Set(unplaced)].map((each) => fit(String(each), width))) {
    if (x + textWidth(name) > width) [x, y] = [0, y + ROW];
    label(svg, name, x, y, "axis");
    x += textWidth(name) + 14;
  }
  svg.attr("height", Math.ceil(y + ROW / 2));
}

/** @param {number[][]} corners with more points between them, since a steep stretch has few */
function alongLine(corners) {
  return corners.flatMap(([x, y], at) => {
    const [nextX, nextY] = corners[at + 1] ?? [x, y];
    const count = Math.ceil(Math.hypot(nextX - x, nextY - y) / 8) || 1;
    return d3
      .range(count)
      .map((step) => [x + ((nextX - x) * step) / count, y + ((nextY - y) * step) / count]);
  });
}

/**
 * Curves or points on two axes.
 * @param {HTMLElement} element
 * @param {Series[]} series
 * @param {Options} options
 * @returns {(offset: number) => number} from pixels across the chart to a value on the x axis
 */
export function lines(element, series, options) {
  const { height = 240, levels = [], events = [], stages = [] } = options;
  const width = element.clientWidth;
  const named = series.filter(({ name }) => name);
  const listed = options.legend || widest(named.map(({ name }) => name ?? "")) > width / 4;
  const legend = legendLayout(listed ? named : [], width);
  const top = (stages.length ? 44 : 26) + (legend.length ? legend[legend.length - 1].y + 12 : 0);
  const bottom = top + height - 64;
  const { scale: y, ticks: yTicks } = scaleFor(options.y, [bottom, top], height / 55);
  const left = widest(yTicks.map(options.y.format)) + 8;
  const right =
    width - Math.max(widest([...(listed ? [] : named), ...levels].map(({ name }) => name ?? "")) + 12, 20);
  const ends = [0, ...stages.slice(0, -1).map(({ end }) => end), options.x.domain[1]];
  const { scale: x, ticks: xTicks } = stages.length
    ? scaleFor(
        { ...options.x, domain: ends, ticks: ends },
        ends.map((_, at) => left + ((right - left) * at) / stages.length),
        0,
      )
    : scaleFor(options.x, [left, right], (right - left) / 90);
  const svg = canvas(element, bottom + 38, describe(series, options));

  stages.forEach(({ name }, index) => {
    const [from, to] = [x(ends[index]), x(ends[index + 1])];
    const band = { x: from, y: top - 20, width: to - from, height: bottom - top + 20 };
    mark(svg, "rect", {
      ...band,
      class: index % 2 ? "hit" : "track",
      "fill-opacity": 0.6,
      "data-stage": name,
    });
    label(svg, fit(name, to - from + 14), (from + to) / 2, top - 11, "middle");
  });
  label(svg, options.y.title, 0, top - (stages.length ? 34 : 18), "axis");
  label(svg, options.x.title, (left + right) / 2, bottom + 29, "axis middle");
  for (const tick of yTicks) {
    mark(svg, "path", { d: `M${left} ${y(tick)}H${right}`, class: "gridline" });
    label(svg, options.y.format(tick), left - 6, y(tick), "axis end");
  }
  for (const tick of xTicks) {
    mark(svg, "path", { d: `M${x(tick)} ${bottom}v4`, class: "baseline" });
    label(svg, options.x.format(tick), x(tick), bottom + 13, "axis middle");
  }
  mark(svg, "path", { d: `M${left} ${bottom}H${right}`, class: "baseline" });

  const tags = levels.map(({ value, name }) => {
    mark(svg, "path", { d: `M${left} ${y(value)}H${right}`, class: "reference", "data-level": name });
    return { text: name, x: right + 7, y: y(value), style: "axis" };
  });
  events.forEach(({ value, name, key, raised }, index) => {
    mark(svg, "path", { d: `M${x(value)} ${top}V${bottom}`, class: "reference", "data-event": key });
    // Later labels give way where a dragged slider has left many close together.
    const crowded = events.slice(index + 1).some((next) => next.key === key && x(next.value) - x(value) < 70);
    const flip = x(value) + textWidth(name) > right;
    const row = [...new Set(events.map((event) => event.key))].indexOf(key);
    const level = raised ? top + 0.3 * (bottom - top) : bottom - 9 - 14 * row;
    if (!crowded) label(svg, name, x(value) + (flip ? -4 : 4), level, `halo ${flip ? "end" : ""}`);
  });

  for (const { points, style, name, key, tipped, as = "line" } of series) {
    const placed = points.map(([a, b]) => /** @type {[number, number]} */ ([x(a), y(b)]));
    const group = mark(svg, "g", { class: style, "data-series": key });
    if (as !== "dots") mark(group, "path", { d: d3.line()(placed), class: "line" });
    for (const [cx, cy] of as !== "line" ? placed : tipped ? placed.slice(-1) : []) {
      mark(group, "circle", { cx, cy, r: 3, class: "dot" });
    }
    const end = placed.at(-1);
    if (name && end && !listed)
      tags.push({ text: name, x: end[0] + 7, y: end[1], style: `${style} tint halo` });
  }
  const reachesMargin = (/** @type {{x: number, text: string}} */ tag) => tag.x + textWidth(tag.text) > right;
  for (const [inMargin, side] of d3.group(tags, reachesMargin))
    dodge(side, top - 4, bottom - (inMargin ? 4 : 10));
  for (const tag of tags) label(svg, tag.text, tag.x, tag.y, tag.style);
  labelAsides(svg, series, (point) => [x(point[0]), y(point[1])], { left, right, top, bottom });
  for (const entry of legend) {
    const group = mark(svg, "g", { class: entry.series.style });
    if (entry.series.as === "dots")
      mark(group, "circle", { cx: entry.x + 12, cy: entry.y, r: 3, class: "dot" });
    else mark(group, "path", { d: `M${entry.x + 1} ${entry.y}h20`, class: "line" });
    label(svg, entry.text, entry.x + 26, entry.y);
  }

  if (options.cursor !== undefined)
    mark(svg, "path", { d: `M${x(options.cursor)} ${top - 4}V${bottom}`, class: "cursor" });
  if (options.empty && !series.some(({ points }) => points.length)) {
    label(svg, options.empty, (left + right) / 2, top + (bottom - top) * 0.35, "axis middle halo");
  }
  return x.invert;
}
