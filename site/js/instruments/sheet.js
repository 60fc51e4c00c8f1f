// The weight sheet: choose a matrix, select part of it, change it, and watch the guess.
import { sheet as drawSheet } from "../charts/sheet.js";
import { ARROWS, findAll, make, part, say } from "../shell/dom.js";
import { drawGuesses } from "./guesses.js";
import { pointedAt, watchPosition } from "./position.js";

/** @typedef {import("../charts/sheet.js").Block} Block */

/**
 * @param {HTMLSelectElement} select
 * @param {string[][]} options each a value and its label
 * @param {string} value
 */
function offer(select, options, value) {
  if (select.dataset.offered !== String(options)) {
    select.replaceChildren(...options.map(([each, text]) => make("option", { value: each }, text)));
    select.dataset.offered = String(options);
  }
  select.value = value;
  select.disabled = options.length < 2;
}

/** @param {Data} data */
const pagesOf = ({ shape, page }) =>
  d3.cross(d3.range(0, shape[0], page), d3.range(0, shape[1], page), (top, left) => {
    const [start, size, name] =
      shape[0] > page && shape[1] <= page ? [top, shape[0], "rows"] : [left, shape[1], "columns"];
    const both = shape[0] > page && shape[1] > page;
    return [
      `${top},${left}`,
      both ? `from ${top}, ${left}` : `${name} ${start}–${Math.min(start + page, size) - 1}`,
    ];
  });

/**
 * @param {number[]} from a row and a column
 * @param {number[]} to
 * @returns {Block}
 */
function between(from, to) {
  const [rows, columns] = [0, 1].map((axis) => [
    Math.min(from[axis], to[axis]),
    Math.max(from[axis], to[axis]) + 1,
  ]);
  return { rows, columns };
}

/** @param {Block} block */
function describe({ rows, columns }) {
  const span = (/** @type {string} */ name, /** @type {number[]} */ [first, end]) =>
    end - first > 1 ? `${name}s ${first}–${end - 1}` : `${name} ${first}`;
  return `Selected: ${span("row", rows)}, ${span("column", columns)}.`;
}

/** @type {Instrument} */
export function sheet(figure, engine) {
  const get = (/** @type {string} */ name) => part(figure, name);
  const chart = get("chart");
  let wanted = { weight: "", top: 0, left: 0 };
  /** @type {Data} */
  let shown;
  let [anchor, corner] = [
    [0, 0],
    [0, 0],
  ];
  let cellAt = (/** @type {number[]} */ point) => point;
  let unanswered = 0; // edits on their way to Python, which can be undone already
  let suggestedIn = -1; // the run whose latest edit zeroed a suggested head, if any
  const overflow = () => (engine.frame.fault ? `${engine.frame.fault} Press Undo or Reset.` : "");

  function offerUndo() {
    get("undo").disabled = get("reset").disabled = !engine.frame.undoable && !unanswered;
  }

  function showSelection() {
    const block = between(anchor, corner);
    cellAt = drawSheet(chart, shown, block);
    say(get("selection"), describe(block));
    const head = shown.heads.findIndex(
      (/** @type {Block} */ { rows, columns }) => `${[rows, columns]}` === `${[block.rows, block.columns]}`,
    );
    const heads = shown.heads.map((/** @type {Block} */ _, /** @type {number} */ index) => [
      `${index}`,
      `head ${index}`,
    ]);
    offer(get("head"), [["-1", "none"], ...heads], String(head));
    const value = shown.values[corner[0] - shown.top]?.[corner[1] - shown.left];
    if (document.activeElement !== get("value")) get("value").value = value ?? "";
  }

  /** @param {Block} block */
  function select({ rows, columns }) {
    [anchor, corner] = [
      [rows[1] - 1, columns[1] - 1],
      [rows[0], columns[0]],
    ];
    showSelection();
  }

  /**
   * @param {string} weight
   * @param {number[]} start the first row and column of the page
   */
  function turnTo(weight, [top, left]) {
    wanted = { weight, top, left };
    anchor = corner = [top, left];
    engine.update();
  }

  /**
   * @param {"set" | "scale"} action
   * @param {number} value
   */
  async function edit(action, value, weight = shown.weight) {
    if (!Number.isFinite(value)) return say(get("problem"), "Type a number first.");
    engine.play(false);
    suggestedIn = -1;
    unanswered += 1;
    offerUndo();
    const { error } = await engine.send("edit", { weight, action, value, ...between(anchor, corner) });
    unanswered -= 1;
    say(get("problem"), error ?? overflow());
  }

  /** @param {boolean} everything */
  async function undo(everything) {
    suggestedIn = -1;
    await engine.send("undo", { everything });
    say(get("problem"), overflow());
  }

  get("matrix").onchange = () => turnTo(get("matrix").value, [0, 0]);
  get("page").onchange = () => turnTo(shown.weight, get("page").value.split(",").map(Number));
  get("head").onchange = () => select(shown.heads[get("head").value] ?? between(corner, corner));
  get("zero").onclick = () => edit("set", 0);
  get("scale").onclick = () => edit("scale", get("factor").valueAsNumber);
  get("set").onclick = () => edit("set", get("value").valueAsNumber);
  get("value").onkeydown = (/** @type {KeyboardEvent} */ { key }) => {
    if (key === "Enter") get("set").click();
  };
  get("undo").onclick = () => undo(false);
  get("reset").onclick = () => undo(true);
  for (const button of findAll(figure, "[data-suggested]")) {
    button.onclick = () => {
      // Each is the other's control, so one replaces the other.
      if (suggestedIn === engine.frame.run) undo(false);
      const head = shown.suggested[button.dataset.suggested];
      turnTo(head.weight, [0, 0]);
      select(head);
      engine.point({ position: shown.suggested.position });
      edit("set", 0, head.weight);
      suggestedIn = engine.frame.run;
    };
  }

  chart.onpointerdown = (/** @type {PointerEvent} */ event) => {
    chart.setPointerCapture(event.pointerId);
    corner = cellAt(d3.pointer(event, chart));
    if (!event.shiftKey) anchor = corner;
    showSelection();
  };
  chart.onpointermove = (/** @type {PointerEvent} */ event) => {
    if (!chart.hasPointerCapture(event.pointerId)) return;
    corner = cellAt(d3.pointer(event, chart));
    showSelection();
  };
  chart.onkeydown = (/** @type {KeyboardEvent} */ event) => {
    const move = ARROWS[event.key];
    if (!move) return;
    event.preventDefault();
    corner = [shown.top, shown.left].map((start, axis) => {
      const last = Math.min(start + shown.page, shown.shape[axis]) - 1;
      return Math.max(start, Math.min(corner[axis] + move[axis], last));
    });
    if (!event.shiftKey) anchor = corner;
    showSelection();
  };

  const draw = (/** @type {Data} */ data) => {
    shown = data;
    const outside = [anchor, corner].some((cell) => cell.some((at, axis) => at >= data.shape[axis]));
    if (outside && [data.weight, ""].includes(wanted.weight)) anchor = corner = [data.top, data.left];
    offer(
      get("matrix"),
      data.weights.map((/** @type {string} */ name) => [name, name]),
      data.weight,
    );
    offer(get("page"), pagesOf(data), `${data.top},${data.left}`);
    for (const button of findAll(figure, "[data-suggested]")) {
      button.hidden = !data.suggested;
      say(part(button, "which"), data.suggested?.[button.dataset.suggested].name ?? "");
    }
    drawGuesses(get("guess"), data.guesses);
    say(get("verdict"), data.effect);
    showSelection();
  };
  watchPosition(figure, engine, "sheet", draw, () => ({ ...wanted, ...pointedAt(engine) }));
  engine.onChange(offerUndo);
}
