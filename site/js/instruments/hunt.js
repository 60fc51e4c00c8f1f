// The hunt for the rule. One job fills several figures, which this wires together.
import { bars } from "../charts/bars.js";
import { grid } from "../charts/grid.js";
import { lines } from "../charts/lines.js";
import { fillTable, find, make, part, responsive, say } from "../shell/dom.js";
import { count, percent, signed } from "../shell/format.js";
import { wireJob } from "../shell/job.js";
import { preview } from "../shell/view.js";

const LEFT = { title: "share left", domain: [-0.25, 1.25], format: percent, ticks: [0, 0.5, 1] };
const WAITING = "Start the hunt to fill this in";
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
      const sets = found.subsets?.[mode] ?? [];
      // Spread sideways by the golden ratio, so that equal points do not hide each other.
      const place = (/** @type {Data} */ set) => [
        set.removed.length + 0.6 * ((sets.indexOf(set) * 0.618) % 1) - 0.3,
        set.rule,
      ];
      const x = { title: "heads removed", domain: [-0.5, 8.5], format: count, ticks: d3.range(9) };
      /** @type {import("../charts/lines.js").Series[]} */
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
        y: { ...LEFT, title: "rule left" },
        legend: true,
        empty: WAITING,
        height: 210,
      });
      const rows = Object.entries(GOALS).map(([goal, text]) => {
        const best = found.smallest?.[mode]?.[goal][0];
        const ties = best?.ties > 1 ? ` (1 of ${best.ties} such sets)` : "";
        const heads = best
          ? `${best.heads.join(" ") || "no heads"}${ties}`
          : found.smallest?.[mode]
            ? "no set"
            : "–";
        return [text, heads, ...skillsOf(best)];
      });
      fillTable(find(half, "tbody"), rows);
    }
  },

  neurons(figure, { neurons }) {
    /** @type {{curve: Data[], top: Data[]}} */
    const { curve, top } = neurons ?? {
      curve: [],
      top: d3.range(1, 9).map((rank) => ({ name: `no. ${rank}`, effect: null })),
    };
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
    lines(part(figure, "chart"), series, { x, y: LEFT, legend: true, empty: WAITING, height: 200 });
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
      site.control ? String(site.size) : "–",
      ...skillsOf(site.control && site),
      skillsOf(site.control)[0],
    ];
    fillTable(find(figure, "tbody"), subspaces.map(row));
  },
};

/** @type {((found: Data) => void)[]} */
const figures = [];
/** @type {Data} the findings' shape, with nothing found */
let blank;

/** @type {Instrument} */
function hunt(figure, engine) {
  blank = preview(figure, "hunt");
  const [summary, outdated] = [part(figure, "summary"), part(figure, "outdated")];
  const invitation = summary.textContent;
  /** @type {Frame | undefined} the model that was hunted in */
  let hunted;

  function show(/** @type {Data} */ found) {
    for (const draw of figures) draw({ ...blank, ...found });
    const [verdict, ...details] = found.summary ?? [hunted ? "Hunting…" : invitation];
    const items = details.map((/** @type {string} */ text) => make("li", {}, text));
    summary.replaceChildren(make("p", { className: "verdict" }, verdict), make("ul", {}, ...items));
  }

  const onStart = () => {
    hunted = engine.frame;
  };
  const forget = () => {
    hunted = undefined;
    show({});
  };
  const cancel = wireJob(figure, engine, "hunt", { show, needsRun: true, onStart, onStop: forget });
  engine.onChange(() => {
    if (hunted && hunted.run !== engine.frame.run) {
      cancel("Cancelled, because the run was replaced.");
      forget();
    }
    const moved = hunted && hunted.revision !== engine.frame.revision;
    say(outdated, moved ? "The weights have changed since. These findings are about the earlier ones." : "");
  });
}

/** @type {Record<string, Instrument>} the `hunt` figure must come before the others on the page */
export const huntInstruments = { hunt };
for (const [name, draw] of Object.entries(DRAW)) {
  huntInstruments[name] = (figure) => {
    figures.push(responsive(figure, (found) => draw(figure, found)));
    figures[figures.length - 1](blank);
  };
}
