// The reader's own game: names, calls in a round, and a table of odds to paint.
import { ARROWS, find, make, part, say } from "untaught/shell/dom.js";
import { onDrag } from "untaught/shell/gestures.js";

/** @typedef {{players: string[], calls: number, table: number[][]}} Game */
/** @typedef {{names: string, known: Record<string, number>}} Editing the names as typed, and odds by caller and callee */

const FULL_SHADE = 5;

/**
 * @param {HTMLElement} root
 * @param {(game: Game, editing: Editing, isFinished: boolean) => void} report
 * @returns {(game: Game, editing?: Editing) => string} shows a game that came from elsewhere, and writes it out
 */
export function gameEditor(root, report) {
  const [names, calls, brush, table] = ["players", "calls", "brush", "table"].map((name) => part(root, name));
  /** @type {Game} */
  let game = { players: [], calls: 0, table: [] };
  let painted = false;
  /** @type {Editing["known"]} so that a player who goes by a slip comes back with their odds */
  let known = {};
  const onChange = (/** @type {Game} */ changed, isFinished = true) =>
    report(changed, { names: names.value, known }, isFinished);

  /** @param {HTMLElement} cell */
  function showCell(cell) {
    const [row, column] = [Number(cell.dataset.row), Number(cell.dataset.column)];
    const odds = game.table[row][column];
    say(cell, odds ? String(Number(odds.toPrecision(2))) : "");
    cell.ariaLabel = `${game.players[row]} calls ${game.players[column]}: ${odds || "never"}`;
    cell.style.setProperty("--shade", odds ? String(Math.min(0.15 + (0.3 * odds) / FULL_SHADE, 0.45)) : "0");
  }

  function showTable() {
    const heading = (/** @type {string} */ name, /** @type {string} */ scope) =>
      make("th", { scope, title: name }, name);
    const rows = game.players.map((caller, row) => {
      const cells = game.players.map((_, column) => {
        const cell = make("button", { type: "button", tabIndex: row || column ? -1 : 0 });
        Object.assign(cell.dataset, { row, column });
        showCell(cell);
        return make("td", {}, cell);
      });
      return make("tr", {}, heading(caller, "row"), ...cells);
    });
    table.replaceChildren(
      make("tr", {}, make("td"), ...game.players.map((name) => heading(name, "col"))),
      ...rows,
    );
  }

  /** @type {number | undefined} what the stroke under way paints */
  let stroke;
  /** @param {Element | null} target */
  function paint(target) {
    const cell = /** @type {HTMLElement | null | undefined} */ (target?.closest("[data-row]"));
    if (!cell) return;
    names.blur(); // so that the game has the players that the table shows
    const [odds, column] = [game.table[Number(cell.dataset.row)], Number(cell.dataset.column)];
    // A stroke that starts on the brush's own value erases.
    stroke ??= odds[column] === Number(brush.value) ? 0 : Number(brush.value);
    painted ||= odds[column] !== stroke;
    odds[column] = stroke;
    showCell(cell);
  }

  function endStroke() {
    if (painted) onChange(game);
    [stroke, painted] = [undefined, false];
  }

  onDrag(table, ({ clientX, clientY }) => paint(document.elementFromPoint(clientX, clientY)), endStroke);
  table.onclick = (/** @type {Data} */ { target, detail }) => {
    if (detail) return; // a pointer, and so painted already
    paint(target);
    endStroke();
  };
  table.onkeydown = (/** @type {Data} */ event) => {
    const move = ARROWS[event.key];
    const { row, column } = event.target.dataset;
    const next = move && find(table, `[data-row="${+row + move[0]}"][data-column="${+column + move[1]}"]`);
    if (!next) return;
    event.preventDefault();
    [event.target.tabIndex, next.tabIndex] = [-1, 0];
    next.focus();
  };

  /** @returns {Game} with the players that are typed in the box */
  function renamed() {
    /** @type {string[]} */
    const typed = names.value.split(/[,;،、，]/).map((/** @type {string} */ name) => name.trim());
    const players = typed.filter(Boolean);
    if (String(players) === String(game.players)) return game;
    for (const [row, caller] of game.players.entries())
      for (const [column, callee] of game.players.entries())
        known[`${caller},${callee}`] = game.table[row][column];
    // A player keeps their odds wherever they move to. A new name in a vanished one's seat is a renaming.
    const formerly = players.map((name, seat) => {
      const isNew = !(`${name},${name}` in known) && players.length === game.players.length;
      return isNew && !players.includes(game.players[seat]) ? game.players[seat] : name;
    });
    const table = formerly.map((caller, row) =>
      formerly.map((callee, column) => known[`${caller},${callee}`] ?? Number(row !== column)),
    );
    return { ...game, players, table };
  }

  /** @param {Game} next */
  function show(next) {
    if (next.players.length > Number(names.dataset.most)) return next;
    game = next;
    showTable();
    return game;
  }

  names.oninput = calls.oninput = () => {
    // The table follows at once, but its odds go by the names as they were before this typing.
    const [before, typed] = [game, { ...renamed(), calls: Number(calls.value) }];
    show(typed);
    game = before;
    onChange(typed, false);
  };
  // Putting the game to use moves what is below it, so that must not happen in the middle of a press.
  let isPressing = false;
  for (const event of ["pointerdown", "pointerup", "pointercancel"])
    document.addEventListener(event, () => (isPressing = event === "pointerdown"), { capture: true });
  names.onchange = calls.onchange = () => {
    const typed = { ...renamed(), calls: Number(calls.value) };
    if (typed.players.length <= Number(names.dataset.most)) game = typed;
    onChange(typed, !isPressing);
  };

  return (given, editing) => {
    if (editing || JSON.stringify(given) !== JSON.stringify(game)) {
      known = { ...editing?.known };
      names.value = editing?.names ?? given.players.join(", ");
      calls.value = given.calls;
      show(given);
    }
    return JSON.stringify(given);
  };
}
