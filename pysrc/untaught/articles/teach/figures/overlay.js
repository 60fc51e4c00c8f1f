import * as d3 from "untaught/charts/d3.js";
import { lines } from "untaught/charts/lines.js";
import { offerHistory } from "untaught/history/dialog.js";
import { opening, Typed } from "untaught/history/typed.js";
import { add as addVersion, contentOf, newId } from "untaught/history/versions.js";
import { SHARE_AXIS } from "untaught/kit/curves.js";
import { keepsFindings } from "untaught/kit/findings.js";
import { workThrough } from "untaught/kit/pool.js";
import { wireJob } from "untaught/kit/sweep.js";
import { fillTable, find, findAll, make, offer, reveal, say } from "untaught/shell/dom.js";
import { bytesOf, download } from "untaught/shell/files.js";
import { count, fixed, formats } from "untaught/shell/format.js";
import { linksIn, pageOf } from "./class-links.js";

const SHELF = "class";
const MOST_RUNS = 200;
const MOST_FILE_BYTES = 100e6;

/** @typedef {Payloads.teach.Entry} Entry */

/** @param {Entry[]} entries */
function asCsv(entries) {
  const rows = entries.map(({ name, demo, settings, changes, edits, metrics }) => ({
    name,
    demo,
    ...settings,
    changes,
    edits,
    ...metrics,
  }));
  const columns = [...new Set(rows.flatMap(Object.keys))];
  // A leading apostrophe keeps a spreadsheet from running a name as a formula.
  const cell = (/** @type {unknown} */ value) =>
    typeof value === "string"
      ? `"${value.replace(/^(?=[=+\-@\t\r])/, "'").replaceAll('"', '""')}"`
      : (value ?? "");
  const body = rows.map((/** @type {Data} */ row) => columns.map((column) => row[column]));
  return `\ufeff${[columns, ...body].map((row) => row.map(cell).join(",")).join("\r\n")}\r\n`;
}

/**
 * Without the default settings that the whole class kept.
 * @param {Entry} entry
 * @param {Entry[]} entries
 */
function setUpAmong(entry, entries) {
  const peers = entries.filter(({ demo }) => demo === entry.demo);
  const isTelling = (/** @type {string} */ phrase) =>
    !entry.usual.includes(phrase) || peers.some((peer) => !peer.set_up.includes(phrase));
  return entry.set_up.filter(isTelling).join(", ") || "the defaults";
}

/** @param {Figure<Payloads.teach.overlay>} figure */
export default function overlay(figure) {
  const [pasted, file, metric, table] = ["pasted", "file", "metric", "table"].map((name) =>
    figure.part(name),
  );
  const demoOfPage = new Map(JSON.parse(figure.part("pages").textContent));
  /** @type {{id: string, name: string}[]} each is a version of its own */
  let files = [];
  const typed = new Typed(SHELF, "links", pasted);
  const asked = () => [pasted.value, ...files.map(({ id }) => id)].join("\n");
  /** @type {Entry[]} */
  let found = [];

  const show = figure.drawer(({ entries }) => {
    found = entries;
    const curves = [
      ...new Set(
        entries.flatMap(({ demo, curves: own }) => Object.keys(own).map((name) => `${demo} ${name}`)),
      ),
    ];
    const chosen = curves.includes(metric.value)
      ? metric.value
      : (curves[Math.min(1, curves.length - 1)] ?? "");
    offer(
      metric,
      curves.map((each) => [each, each.replace(" ", ": ").replaceAll("_", " ")]),
      chosen,
    );
    const [demo, name] = chosen.split(" ");
    const shown = entries.filter((entry) => entry.demo === demo && entry.curves[name]);
    const setUp = (/** @type {Entry} */ entry) => setUpAmong(entry, entries);
    const kinds = [...new Set(shown.map(setUp))];
    const series = shown.map((entry) => {
      const kind = kinds.indexOf(setUp(entry));
      const isFirst = shown.find((each) => setUp(each) === kinds[kind]) === entry;
      const style = `group-${(kind % 4) + 1} ${["", "dashed", "dotted"][Math.floor(kind / 4) % 3]} thin`;
      return {
        points: entry.curves[name],
        style,
        key: "student",
        name: isFirst ? kinds[kind] : undefined,
      };
    });
    const points = series.flatMap((each) => each.points);
    const isShare = !name?.endsWith("loss") && points.every(([, value]) => value >= 0 && value <= 1);
    const y = isShare
      ? SHARE_AXIS
      : { domain: [0, Math.ceil(d3.max(points, (point) => point[1]) ?? 1)], format: fixed(1) };
    const x = {
      title: `${shown[0]?.unit ?? "examples"} seen`,
      domain: [0, d3.max(points, (point) => point[0]) ?? 4800],
      format: count,
    };
    lines(figure.part("chart"), series, {
      x,
      y: { ...y, title: name?.replaceAll("_", " ") ?? "" },
      stages: (shown[0]?.stages ?? [])
        .map(([title, end]) => ({ name: title, end }))
        .filter(({ end }, at, all) => (all[at - 1]?.end ?? 0) < Math.min(end, x.domain[1])),
      legend: true,
      height: 320,
      empty: "Your class’s runs will appear here",
    });
    const score = (/** @type {Entry} */ { metrics }) =>
      name in metrics ? (isShare ? formats.tenths : formats.four)(metrics[name]) : "–";
    fillTable(
      find(table, "tbody"),
      entries.map((entry) => [
        entry.name,
        score(entry),
        setUp(entry),
        String(entry.settings.seed),
        entry.demo,
        count(entry.metrics.examples),
      ]),
    );
    table.hidden = figure.part("csv").disabled = !entries.length;
    metric.parentElement.hidden = !curves.length;
  });

  const report = (/** @type {{entries: Entry[], problems: string[]}} */ { entries, problems }) => {
    figure.part("problems").replaceChildren(...problems.map((problem) => make("li", {}, problem)));
    show({ entries });
  };
  /** @type {(version: import("untaught/history/versions.js").Version, text: string) => void} */
  const put = (version, text) => {
    [pasted.value, files] = [text, version.more?.files ?? []];
    typed.carryOn(version);
    showFiles();
  };
  const restored = typed.standing().then((kept) => kept && !asked() && put(kept.version, kept.text));
  offerHistory(SHELF, {
    open(version, content) {
      if (version.slot === "links") put(version, content);
      else if (!files.some(({ id }) => id === version.id)) remember([{ id: version.id, name: version.name }]);
      reveal(figure.element);
    },
  });
  /** @type {Parameters<typeof report>[0] | undefined} the last chart that was finished */
  let whole;
  const keepReport = keepsFindings(figure, async (kept) => {
    await restored;
    if (kept.links !== asked()) return;
    whole = kept;
    report(kept);
    figure.label("As you last drew it");
  });

  wireJob(figure, async (signal, progress) => {
    const read = async (/** @type {Data} */ each) => ({
      source: `“${each.name}”`,
      task: {
        name: each.name.replace(/\.npz$/i, ""),
        content: (await contentOf(each)) ?? new Uint8Array(),
      },
    });
    await reading;
    const links = asked();
    const linked = linksIn(pasted.value).map(({ name, link, line }) => ({
      source: `Line ${line}`,
      task: { name, link, demo: demoOfPage.get(pageOf(link)) },
    }));
    const given = [...linked, ...(await Promise.all(files.map(read)))];
    if (!given.length) return "Paste some links, or drop some run files, first.";
    if (given.length > MOST_RUNS) return `That is ${given.length} runs, and the limit is ${MOST_RUNS}.`;
    const showAll = (/** @type {Data[]} */ sofar) => {
      const findings = {
        links,
        entries: sofar.flatMap(({ payload }) => payload ?? []),
        problems: sofar.flatMap(({ error }, index) => (error ? [`${given[index].source}: ${error}`] : [])),
      };
      report(findings);
      figure.label("");
      if (sofar.filter(Boolean).length < given.length) return;
      whole = findings;
      keepReport(findings);
    };
    signal.onabort = () => whole && report(whole);
    const tasks = given.map(({ task }) => task);
    const results = await workThrough(figure, tasks, signal, (sofar, share, isWorthDrawing) => {
      progress(share);
      if (isWorthDrawing) showAll(sofar);
    });
    if (signal.aborted) return "";
    showAll(results);
    return `Done: ${results.filter(({ payload }) => payload).length} of ${given.length} used.`;
  });

  function showFiles() {
    say(
      figure.part("files"),
      files.length ? `${files.length} run file${files.length > 1 ? "s" : ""} added.` : "",
    );
    figure.part("remove").hidden = !files.length;
    if (!findAll(figure.element, "progress:not([hidden])").length) say(figure.part("job-status"), "");
  }

  /** @param {typeof files} more */
  function remember(more = []) {
    files = [...files.filter(({ id }) => !more.some((each) => each.id === id)), ...more];
    const parts = [
      pasted.value.trim() && opening(pasted.value),
      files.length && `${files.length} added as files`,
    ].filter(Boolean);
    typed.write(pasted.value, {
      name: parts.length ? `A class: ${parts.join(", and ")}` : "",
      more: { files },
    });
    showFiles();
  }

  /** @type {Promise<unknown>} */
  let reading = Promise.resolve();
  /** @type {Map<string, string>} so that a file which is added twice counts once */
  const ids = new Map();
  /** @param {File[]} chosen */
  function addFiles(chosen) {
    const keep = async (/** @type {File} */ each) => {
      const [key, nothing] = [`${each.name} ${each.size} ${each.lastModified}`, new Uint8Array()];
      const [id, { name }] = [ids.get(key) ?? newId(), each];
      ids.set(key, id);
      const content = each.size > MOST_FILE_BYTES ? nothing : await bytesOf(each).catch(() => nothing);
      addVersion({ id, shelf: SHELF, slot: "file", name }, content);
      return { id, name };
    };
    reading = Promise.all([reading, ...chosen.map(keep)]).then(([, ...kept]) => remember(kept));
  }

  figure.part("choose").onclick = () => file.click();
  figure.part("remove").onclick = () => {
    files = [];
    typed.carryOn({ id: "" });
    remember();
  };
  file.onchange = () => {
    addFiles([...file.files]);
    file.value = "";
  };
  figure.element.ondragover = (event) => event.preventDefault();
  figure.element.ondrop = (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    addFiles([...event.dataTransfer.files]);
  };
  metric.onchange = () => figure.redraw();
  figure.part("csv").onclick = () => download("class-runs.csv", new Blob([asCsv(found)]));
  pasted.oninput = () => remember();
  show({ entries: [] });
}
