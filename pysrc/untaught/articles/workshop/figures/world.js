// Where the workshop's world comes from: a preset, the game editor, pasted text or a file.
// Each tab has a draft, which is the reader's and is kept on the device. Python's answers never overwrite it.
import { findAll, make, offer, say } from "untaught/shell/dom.js";
import { onFile } from "untaught/shell/files.js";
import { keep, recall } from "untaught/shell/kept.js";
import { gameEditor } from "./game-editor.js";

const KEPT = "workshop drafts";
const TYPING_PAUSE_MS = 350;
const TOO_LONG = "Your data is in use, but too long to edit here.";

/** @typedef {{text?: string, content?: string}} Source typed text, or a file's bytes */

/** @param {Figure<Payloads.workshop.world>} figure */
export default function world(figure) {
  const { engine, runs, element } = figure;
  const [problem, pasted, file, bringBack] = ["problem", "pasted", "file", "bring-back"].map((name) =>
    figure.part(name),
  );
  /** @type {Record<string, string>} */
  const drafts = { game: "", sentences: "", pairs: "", grammar: "" };
  /** @type {Record<string, string>} what each draft was before something else replaced it */
  const replaced = {};
  let tab = "game";
  let inUse = { kind: "game", text: "" };
  /** @type {Set<string>} drafts that were sent to Python, and so are no news when they come back */
  const sent = new Set();
  let timer = 0;
  let isTooLongToShow = false;

  function refresh() {
    for (const each of findAll(element, "[data-tab]")) each.ariaPressed = String(each.dataset.tab === tab);
    for (const section of findAll(element, "[data-for]")) section.hidden = !section.dataset.for.includes(tab);
    if (tab !== "game" && pasted.value !== drafts[tab]) pasted.value = drafts[tab];
    pasted.placeholder = isTooLongToShow && tab === inUse.kind ? TOO_LONG : "";
    bringBack.hidden = !replaced[tab];
    // So that every button acts on what the reader can see.
    const isPending = tab !== inUse.kind || drafts[tab] !== inUse.text;
    engine.drafts[isPending ? "add" : "delete"](useDraft);
    figure.part("account").classList.toggle("superseded", isPending);
    engine.update();
  }

  function remember() {
    keep(KEPT, { tab, drafts, replaced, base: inUse.text });
    refresh();
  }

  /**
   * @param {string} message
   * @param {{choices?: Record<string, object>, columns?: string[]}} [ways] of settling it
   * @param {Source} [source]
   */
  function report(message, { choices = {}, columns = [] } = {}, source = {}) {
    say(problem, message);
    const buttons = Object.entries(choices).map(([label, settings]) =>
      make("button", { type: "button", onclick: () => use(source, settings) }, label),
    );
    figure.part("choices").replaceChildren(...buttons);
    const pickers = findAll(figure.part("columns"), "select");
    figure.part("columns").hidden = columns.length < 2;
    const named = columns.map((name) => [name, name]);
    pickers.forEach((select, role) => {
      offer(select, role < 2 ? named : [["", "none"], ...named], role < 2 ? columns[role] : "");
    });
    figure.part("use-columns").onclick = () =>
      use(source, {
        kind: "pairs",
        columns: pickers
          .map(({ value }) => value)
          .filter(Boolean)
          .join(","),
      });
  }

  /**
   * @param {Source} source
   * @param {object} settings
   */
  async function use(source, settings) {
    const [from, hasTokens] = [tab, tab === "sentences" || tab === "pairs"];
    const given = { kind: from, columns: "", ...(hasTokens ? {} : { tokens: "auto" }), ...settings };
    if (source.text) sent.add(source.text);
    engine.play(false);
    const { error, result, dropped } = await runs.replace(
      "use_data",
      { ...source, settings: given },
      "use_data",
    );
    if (dropped) return true;
    report(error ?? "", error ? result : undefined, source);
    if (!error && source.text !== undefined) {
      inUse = { kind: given.kind, text: source.text };
      if (given.kind !== from) show(given.kind, source.text);
    }
    remember();
    return !error;
  }

  function useDraft() {
    return use({ text: drafts[tab] }, {});
  }

  /**
   * Put other text in a tab, keeping the reader's own within reach.
   * @param {string} kind
   * @param {string} text
   */
  function show(kind, text) {
    if (drafts[kind] && drafts[kind] !== text && kind !== "game") replaced[kind] = drafts[kind];
    [tab, drafts[kind]] = [kind, text];
    if (kind === "game" && text) showGame(JSON.parse(text));
    report("");
    sampleGrammar();
  }

  function sampleGrammar() {
    clearTimeout(timer);
    const text = drafts.grammar;
    if (!text.trim()) return figure.part("samples").replaceChildren();
    timer = setTimeout(async () => {
      const { result, error } = await engine.send(
        "call",
        { figure: figure.placing.figure, function: "samples", args: { text } },
        "samples",
      );
      if (text !== drafts.grammar || !(result ?? error)) return;
      const lines = error
        ? [make("li", { className: "problem" }, error)]
        : result.map((/** @type {string} */ line) => make("li", { dir: "auto" }, line));
      figure.part("samples").replaceChildren(...lines);
    }, TYPING_PAUSE_MS);
  }

  const showGame = gameEditor(element, (game) => {
    drafts.game = JSON.stringify(game);
    useDraft();
  });
  for (const each of findAll(element, "[data-tab]")) {
    each.onclick = () => {
      tab = each.dataset.tab;
      report("");
      remember();
    };
  }
  for (const button of findAll(element, "[data-preset]")) {
    button.onclick = async () => {
      const kind = tab;
      const { result } = await engine.send("call", {
        figure: figure.placing.figure,
        function: "preset",
        args: { name: button.dataset.preset },
      });
      if (!result) return;
      show(kind, result);
      refresh();
      use({ text: result }, { tokens: "auto" });
    };
  }
  bringBack.onclick = () => {
    show(tab, replaced[tab]);
    remember();
  };
  pasted.oninput = () => {
    drafts[tab] = pasted.value;
    report("");
    sampleGrammar();
    remember();
  };
  figure.part("use-text").onclick = useDraft;
  figure.part("choose-file").onclick = () => file.click();
  // The game's tab is where the page starts, so a file dropped there is not a claim that it is a game.
  const useFile = async (/** @type {string} */ content) => {
    await use({ content }, tab === "game" ? { kind: "auto" } : {});
    return problem.textContent;
  };
  const take = onFile(file, useFile, (message) => say(problem, message));
  element.ondragover = (event) => event.preventDefault();
  element.ondrop = (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    take(event.dataTransfer.files[0]);
  };

  const kept = recall(KEPT);
  let [arrived, isFirst] = ["", true];

  /** @param {Payloads.workshop.world} payload */
  async function draw({ kind, text, game, summary, examples, notes }) {
    say(figure.part("summary"), summary);
    const rows = examples.map((tokens) =>
      make("li", { dir: "auto" }, ...tokens.map((token) => make("span", {}, token))),
    );
    figure.part("tokens").replaceChildren(...rows);
    figure.part("notes").replaceChildren(...notes.map((note) => make("li", {}, note)));
    const news = JSON.stringify([kind, text, summary, engine.isLive]);
    if (news === arrived) return;
    [arrived, isTooLongToShow] = [news, text === null];
    const isOurs = text !== null && sent.has(text) && inUse.text === text;
    const isTyped = tab !== inUse.kind || drafts[tab] !== inUse.text;
    if (isOurs || (text !== null && sent.has(text) && engine.isBusy)) return;
    inUse = { kind, text: game ? JSON.stringify(game) : (text ?? "") };
    if (!(isTyped && text === "")) show(kind, inUse.text);
    refresh();
    if (!engine.isLive || !isFirst) return;
    isFirst = false;
    const before = await kept;
    if (!before || isTyped) return;
    // Someone else's link shows its own data. What the reader had typed there stays one press away.
    const isSameWorld = text === "" || before.base === text || before.base === inUse.text;
    Object.assign(replaced, before.replaced);
    for (const [each, draft] of Object.entries(/** @type {Record<string, string>} */ (before.drafts))) {
      if (isSameWorld || each !== kind) drafts[each] = draft || drafts[each];
      else if (draft && each !== "game") replaced[each] = draft;
    }
    if (drafts.game) showGame(JSON.parse(drafts.game));
    if (isSameWorld && drafts[before.tab]) tab = before.tab;
    sampleGrammar();
    refresh();
  }
  figure.watch(draw, { follows: "run" });
}
