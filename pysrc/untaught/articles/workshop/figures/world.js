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
  const [problem, pasted, file] = ["problem", "pasted", "file"].map((name) => figure.part(name));
  const bringBack = findAll(element, "[data-part=bring-back]");
  /** @type {Record<string, string>} */
  const drafts = { game: "", sentences: "", pairs: "", grammar: "" };
  /** @type {Record<string, string>} what each draft was before something else replaced it */
  const replaced = {};
  let tab = "game";
  let painted = ""; // the last game of the reader's own making; a preset is not worth keeping
  const kept = recall(KEPT);
  /** @type {Set<string> | undefined} the tabs that were written in, until the kept drafts are back */
  let early = new Set();
  let hasActed = false;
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
    for (const button of bringBack) button.hidden = !replaced[tab] || replaced[tab] === drafts[tab];
    // So that every button acts on what the reader can see.
    const isPending = tab !== inUse.kind || drafts[tab] !== inUse.text;
    engine.drafts[isPending ? "add" : "delete"](useDraft);
    figure.part("account").classList.toggle("superseded", isPending);
    engine.update();
  }

  function remember() {
    hasActed = true;
    kept.then((before) => {
      const now = { tab, drafts, replaced, painted, base: inUse.text };
      if (!early || !before) return keep(KEPT, now);
      const merged = structuredClone(before);
      for (const each of early)
        [merged.replaced[each], merged.drafts[each]] = [
          before.drafts[each] || before.replaced[each],
          drafts[each],
        ];
      return keep(KEPT, { ...merged, tab, painted: painted || before.painted });
    });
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
    const isOwn = kind !== "game" || drafts.game === painted;
    if (drafts[kind] && drafts[kind] !== text && isOwn) replaced[kind] = drafts[kind];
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
    drafts.game = painted = JSON.stringify(game);
    early?.add("game");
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
  for (const button of bringBack) {
    button.onclick = () => {
      show(tab, replaced[tab]);
      if (tab === "game") painted = drafts.game;
      remember();
    };
  }
  pasted.oninput = () => {
    drafts[tab] = pasted.value;
    early?.add(tab);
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

  /**
   * Someone else's link shows its own data, and so does a tab that was written in meanwhile.
   * What the reader had there stays one press away.
   * @param {Payloads.workshop.world} first the world that the page opened with
   */
  async function restore({ kind, text }) {
    const [before, written] = [await kept, early];
    early = undefined;
    if (!before || !written) return;
    const isSameWorld = text === "" || before.base === text || before.base === inUse.text;
    Object.assign(replaced, before.replaced);
    for (const [each, draft] of Object.entries(/** @type {Record<string, string>} */ (before.drafts))) {
      if (!written.has(each) && (isSameWorld || each !== kind)) drafts[each] = draft || drafts[each];
      else if (draft && (each !== "game" || draft === before.painted)) replaced[each] = draft;
    }
    painted ||= before.painted;
    if (drafts.game && !written.has("game")) showGame(JSON.parse(drafts.game));
    if (isSameWorld && drafts[before.tab] && !hasActed) tab = before.tab;
    sampleGrammar();
    refresh();
  }

  let arrived = "";

  /** @param {Payloads.workshop.world} payload */
  function draw({ kind, text, game, summary, examples, notes }) {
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
  }
  figure.watch(
    (payload) => {
      draw(payload);
      if (engine.isLive && early) restore(payload);
    },
    { follows: "run" },
  );
}
