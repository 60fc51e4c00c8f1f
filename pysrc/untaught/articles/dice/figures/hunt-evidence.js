// The five tests behind the hunt's headline.
import { bars } from "untaught/charts/bars.js";
import * as d3 from "untaught/charts/d3.js";
import { grid } from "untaught/charts/grid.js";
import { lines } from "untaught/charts/lines.js";
import { fillTable, find, make, part, tell } from "untaught/shell/dom.js";
import { count, percent, signed } from "untaught/shell/format.js";

/** @param {number[]} values */
const leftAxis = (values) => ({
  title: "share left",
  domain: [Math.min(-0.25, ...values), Math.max(1.25, ...values)],
  format: percent,
  ticks: [0, 0.5, 1],
});
const GOALS = {
  broken: "Removing these breaks it",
  clean: "… and spares the rest",
  kept: "These alone keep it",
};

const skillsOf = (/** @type {Data} */ result) =>
  ["rule", "copy", "forced"].map((skill) => (result ? percent(result[skill]) : "–"));

/** @type {Record<string, (figure: HTMLElement, found: Data) => void>} */
const DRAW = {
  subsets(figure, found) {
    for (const mode of ["zero", "mean"]) {
      const half = part(figure, mode);
      /** @type {Data[]} */
      const sets = found.subsets[mode].map((/** @type {Data} */ [size, rule, spared]) => ({
        size,
        rule,
        spared,
      }));
      // Spread sideways by the golden ratio, so that equal points do not hide each other.
      const place = (/** @type {Data} */ set) => [
        set.size + 0.6 * ((sets.indexOf(set) * 0.618) % 1) - 0.3,
        set.rule,
      ];
      const x = { title: "heads removed", domain: [-0.5, 8.5], format: count, ticks: d3.range(9) };
      /** @type {import("untaught/charts/lines.js").Series[]} */
      const series = [
        {
          name: "damages the rest",
          style: "truth hollow",
          as: "dots",
          points: sets.filter((set) => !set.spared).map(place),
        },
        {
          name: "spares the rest",
          style: "rule",
          as: "dots",
          points: sets.filter((set) => set.spared).map(place),
        },
      ];
      lines(part(half, "chart"), series, {
        x,
        y: { ...leftAxis(sets.map(({ rule }) => rule)), title: "rule left" },
        legend: true,
        height: 210,
      });
      const rows = Object.entries(GOALS).map(([goal, text]) => {
        const best = found.smallest[mode][goal][0];
        const ties = best?.ties > 1 ? ` (1 of ${best.ties} such sets)` : "";
        const heads = best ? `${best.heads.join(" ") || "no heads"}${ties}` : "no set";
        return [text, heads, ...skillsOf(best)];
      });
      fillTable(find(half, "tbody"), rows);
    }
  },

  neurons(figure, { neurons }) {
    /** @type {{curve: Data[], top: Data[]}} */
    const { curve, top } = neurons;
    const along = (/** @type {(result: Data) => number} */ read) =>
      curve.map((result) => [result.count, read(result)]);
    const series = [
      { name: "rule, random neurons", style: "rule dotted", points: along((result) => result.control.rule) },
      { name: "rule", style: "rule", points: along((result) => result.rule) },
      { name: "copy", style: "copy dashed", points: along((result) => result.copy) },
      { name: "forced tokens", style: "truth", points: along((result) => result.forced) },
    ];
    const x = {
      title: "neurons removed",
      domain: [1, 512],
      log: true,
      format: count,
      ticks: [1, 8, 64, 512],
    };
    lines(part(figure, "chart"), series, {
      x,
      y: leftAxis(series.flatMap(({ points }) => points.map((point) => point[1]))),
      legend: true,
      height: 200,
    });
    const data = top.map(({ name, effect }) => ({ name, value: effect }));
    bars(part(figure, "top"), data, {
      title: "Top neurons",
      format: signed(3),
      domain: [0, 0.01],
      style: "rule",
    });
  },

  patching(figure, { patching, positions }) {
    const options = { rowTitle: "patched", columnTitle: "position", format: percent, style: "rule" };
    grid(
      part(figure, "chart"),
      { rows: Object.keys(patching), columns: positions, cells: Object.values(patching) },
      options,
    );
  },

  attribution(figure, { attribution }) {
    const data = Object.entries(attribution).map(([name, value]) => ({ name, value }));
    bars(part(figure, "chart"), data, {
      title: "Push on the caller’s logit",
      format: signed(2),
      domain: [-0.5, 0.1],
      style: "rule",
    });
  },

  subspace(figure, { subspaces }) {
    const row = (/** @type {Data} */ site) => [
      site.site,
      String(site.size),
      ...skillsOf(site),
      skillsOf(site.control)[0],
    ];
    fillTable(find(figure, "tbody"), subspaces.map(row));
  },
};

/**
 * @param {Figure} figure
 * @param {Payloads.dice.hunt} payload
 */
export function drawEvidence(figure, { found, positions }) {
  figure.part("evidence").hidden = !found.subsets;
  if (!found.subsets) return;
  const items = found.summary.map((/** @type {string} */ sentence) => {
    const item = make("li");
    tell(item, sentence);
    return item;
  });
  figure.part("summary").replaceChildren(...items);
  for (const [name, draw] of Object.entries(DRAW)) {
    const element = find(figure.element, `[data-figure="${name}"]`);
    if (figure.part("evidence").open) draw(element, { ...found, positions });
  }
}
