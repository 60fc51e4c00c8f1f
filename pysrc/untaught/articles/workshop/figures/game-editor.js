// The reader's own game: names, calls in a round, and a table of odds to paint.
import { ARROWS, find, make, part, say } from "untaught/shell/dom.js";
import { onDrag } from "untaught/shell/gestures.js";

/** @typedef {{players: string[], calls: number, table: number[][]}} Game */

const FULL_SHADE = 5;

/**
 * @param {HTMLElement} root
 * @param {(game: Game) => void} onChange
 * @returns {(game: Game) => void} shows a game that came from elsewhere
 */
export function gameEditor(root, onChange) {
  const [names, calls, brush, table] = ["players", "calls", "brush", "table"].map((name) => part(root, name));
  /** @type {Game} */
  let game = { players: [], calls: 0, table: [] };
  let painted = false;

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

  function rename() {
    /** @type {string[]} */
    const typed = names.value.split(/[,;،、，]/).map((/** @type {string} */ name) => name.trim());
    const players = typed.filter(Boolean);
    if (String(players) === String(game.players)) return;
    // A player keeps their odds wherever they move to. A new name in a vanished one's seat is a renaming.
    const seats = players.map((name, seat) => {
      const isRenamed = players.length === game.players.length && !players.includes(game.players[seat]);
      return game.players.includes(name) ? game.players.indexOf(name) : isRenamed ? seat : -1;
    });
    const odds = (/** @type {number} */ row, /** @type {number} */ column) =>
      game.table[seats[row]]?.[seats[column]] ?? Number(row !== column);
    if (players.length > Number(names.dataset.most)) return onChange({ ...game, players });
    game = {
      ...game,
      players,
      table: players.map((_, row) => players.map((_, column) => odds(row, column))),
    };
    showTable();
    onChange(game);
  }

  names.onchange = rename;
  calls.onchange = () => {
    game.calls = Number(calls.value);
    onChange(game);
  };

  return (given) => {
    if (JSON.stringify(given) === JSON.stringify(game)) return;
    game = given;
    names.value = game.players.join(", ");
    calls.value = game.calls;
    showTable();
  };
}
