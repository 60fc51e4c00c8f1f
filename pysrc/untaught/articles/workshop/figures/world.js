// Where the workshop's world comes from: a preset, the game editor, pasted text or a file.

import { offerHistory } from "untaught/history/dialog.js";
import { opening, Typed, thisTab } from "untaught/history/typed.js";
import { find, findAll, make, reveal, say } from "untaught/shell/dom.js";
import { onFile } from "untaught/shell/files.js";
import { gameEditor } from "./game-editor.js";
import { showPicker, tokenRow } from "./picker.js";

const TYPING_PAUSE_MS = 350;
const TOO_LONG = "Your data is in use, but too long to edit here.";

const SHELF = "drafts";
const TAB = "untaught workshop tab";
const OPENED = "untaught workshop opened"; // the draft last taken from History, and the data that it was put over

/** @typedef {import("untaught/history/versions.js").Version} Version */

/** @param {string | Promise<Uint8Array>} data */
const bytesOf = (data) => (typeof data === "string" ? new TextEncoder().encode(data) : data);

/** @param {Figure<Payloads.workshop.world>} figure */
export default function world(figure) {
  const { engine, element } = figure;
  const [problem, pasted, file] = ["problem", "pasted", "file"].map((name) => figure.part(name));
  /** @type {Record<string, string>} what each tab shows */
  const shown = { game: "", sentences: "", pairs: "", grammar: "" };
  /** @type {Set<string>} the tabs whose content the reader has chosen on this visit */
  const touched = new Set();
  /** @type {{kind: string, text: string, source: string | null}} as its tab shows it, and as Python has it */
  let inUse = { kind: "game", text: "", source: "" };
  let tab = "game";
  let isPending = false; // the tab shows something that is not in use, nor on its way
  let [sending, timer] = [0, 0];
  /** @type {Record<string, string | undefined>} for each tab, the columns that were last chosen */
  const picked = {};
  const [tokens, readAs] = [find(element, "[data-setting=tokens]"), figure.part("read-as")];
  let refusal = "";
  let tokensAsked = ""; // for a draft that is not in use yet
  /** @type {{data: Promise<Uint8Array>, name: string} | undefined} a file that the tab shows, but its box cannot */
  let held;
  const drafts = Object.fromEntries(
    Object.keys(shown).map((kind) => [
      kind,
      new Typed(SHELF, kind, kind === "game" ? figure.part("players") : pasted),
    ]),
  );

  /** @param {string} message */
  function complain(message) {
    refusal = message;
    say(problem, message);
    figure.part("choices").replaceChildren();
    figure.part("columns").hidden = true;
  }

  /**
   * @param {Payloads.workshop.Offer} table
   * @param {string | Promise<Uint8Array>} data
   * @param {string} kind
   */
  function pickColumns(table, data, kind, name = "") {
    const preview = async (/** @type {object} */ settings) =>
      figure.call("preview", {
        content: await bytesOf(data),
        name,
        settings: { tokens: tokens.value, ...settings },
      });
    showPicker(figure, table, kind, preview, (settings) => use(data, settings, name));
  }

  function refresh() {
    for (const each of findAll(element, "[data-tab]")) each.ariaPressed = String(each.dataset.tab === tab);
    for (const section of findAll(element, "[data-for]")) section.hidden = !section.dataset.for.includes(tab);
    if (tab !== "game" && pasted.value !== shown[tab]) pasted.value = shown[tab];
    pasted.placeholder = inUse.source === null && tab === inUse.kind ? TOO_LONG : "";
    // So that every button that trains does so on what the reader can see.
    engine.drafts[isPending ? "add" : "delete"](useShown);
    figure.part("account").classList.toggle("superseded", isPending);
    engine.update();
  }

  function compare() {
    isPending = tab !== inUse.kind || shown[tab] !== inUse.text;
    refresh();
  }

  /**
   * @param {string} kind
   * @param {string} text
   * @param {Version} [draft] if it is one of the reader's own
   */
  function put(kind, text, draft) {
    if (draft) drafts[kind].carryOn(draft);
    else if (text !== shown[kind]) drafts[kind].setAside();
    shown[kind] = kind === "game" && text ? showGame(JSON.parse(text), draft?.more?.editing) : text;
    if (kind === "grammar") sampleGrammar();
  }

  /**
   * The reader has changed what the tab shows.
   * @param {string} text
   * @param {import("./game-editor.js").Editing} [editing]
   */
  function edited(text, editing) {
    shown[tab] = text;
    touched.add(tab);
    const [typed, label] = [editing?.names ?? text, find(element, `[data-tab=${tab}]`).textContent];
    const name = typed.trim() && `${label}: ${opening(typed)}`;
    drafts[tab].write(text, { name, typed, more: { editing, base: engine.run.data } });
    thisTab[TAB] = tab;
    held = undefined;
    complain("");
    compare();
  }

  offerHistory(SHELF, {
    open(version, text) {
      thisTab[TAB] = tab = String(version.slot);
      thisTab[OPENED] = `${version.id} ${engine.run.data}`;
      put(tab, text, version);
      touched.add(tab);
      held = undefined;
      complain("");
      compare();
      reveal(element);
    },
  });

  /** How the tab's controls say that its data should be read. */
  function chosen() {
    const hasTokens = tab === "sentences" || tab === "pairs";
    const kind = tab === "sentences" ? readAs.value : tab;
    return { kind, columns: picked[tab] ?? "", tokens: hasTokens ? tokens.value : "auto" };
  }

  /**
   * The command takes its place at once, so that a press of Begin comes after it.
   * @param {string | Promise<Uint8Array>} data typed, or still to be read
   * @param {{kind?: string, columns?: string, tokens?: string}} settings
   * @returns {Promise<boolean>}
   */
  async function use(data, settings, name = "") {
    const [from, given] = [tab, { ...chosen(), ...settings }];
    if (engine.isLive) engine.play(false);
    [isPending, sending] = [false, sending + 1];
    const args = Promise.resolve(bytesOf(data)).then((content) => ({ content, settings: given, name }));
    const sent = engine.send("use_data", args, "use_data");
    touched.add(tab);
    refresh();
    const { error, result, dropped } = await sent;
    sending -= 1;
    if (dropped) return true;
    // Columns that were chosen for other data do not fit this.
    if (result && given.columns && !("columns" in settings))
      return use(data, { ...settings, columns: "" }, name);
    complain(error ?? "");
    const ways = Object.entries(result?.choices ?? {}).map(([label, way]) =>
      make("button", { type: "button", onclick: () => use(data, { ...given, ...way }, name) }, label),
    );
    figure.part("choices").replaceChildren(...ways);
    if (result?.table) pickColumns(result.table, data, given.kind, name);
    if (error) engine.play(false);
    else [tokensAsked, picked[from], thisTab[TAB]] = ["", given.columns, ""];
    if (!error && typeof data === "string" && given.kind === chosen().kind)
      inUse = { kind: from, text: data, source: data };
    if (error || isPending) compare();
    return !error;
  }

  function useShown() {
    return use(shown[tab], {});
  }

  function sampleGrammar() {
    clearTimeout(timer);
    const text = shown.grammar;
    if (!text.trim()) return figure.part("samples").replaceChildren();
    timer = setTimeout(async () => {
      const items = await figure.call("samples", { text }).then(
        (lines) => lines.map((/** @type {string} */ line) => make("li", { dir: "auto" }, line)),
        ({ message }) => [make("li", { className: "problem" }, message)],
      );
      if (text === shown.grammar) figure.part("samples").replaceChildren(...items);
    }, TYPING_PAUSE_MS);
  }

  const showGame = gameEditor(element, (game, editing, isFinished) => {
    edited(JSON.stringify(game), editing);
    if (isFinished) useShown();
  });

  for (const each of findAll(element, "[data-tab]")) {
    each.onclick = () => {
      thisTab[TAB] = tab = each.dataset.tab;
      touched.add("tabs");
      held = undefined;
      complain("");
      compare();
    };
  }
  for (const button of findAll(element, "[data-preset]")) {
    button.onclick = () => {
      const [kind, text] = [tab, JSON.parse(figure.part("presets").textContent)[button.dataset.preset]];
      put(kind, kind === "game" ? JSON.stringify({ ...JSON.parse(text), allowed: undefined }) : text);
      [held, picked[kind], readAs.value] = [undefined, "", "prose"];
      use(shown[kind], { tokens: "auto" });
    };
  }
  pasted.oninput = () => {
    edited(pasted.value);
    if (tab === "grammar") sampleGrammar();
  };
  // These two apply to what the tab shows, whether or not that is in use yet.
  tokens.oninput = readAs.oninput = () => {
    tokensAsked = tokens.value;
    const isElsewhere = !isPending && inUse.source === null;
    if (held) use(held.data, {}, held.name);
    else if (isElsewhere)
      engine.send("restart", { settings: chosen() }).then(({ error }) => complain(error ?? ""));
    else if (shown[tab].trim()) useShown();
  };
  figure.onChange(() => {
    if (tokensAsked) tokens.value = tokensAsked;
  });
  figure.part("use-text").onclick = useShown;
  figure.part("choose-file").onclick = () => file.click();

  // The game's tab is where the page starts, so a file dropped there is not a claim that it is a game.
  const useFile = async (/** @type {Promise<Uint8Array>} */ content, /** @type {string} */ name) => {
    [held, picked[tab]] = [{ data: content, name }, ""];
    await use(content, tab === "game" ? { kind: "auto" } : {}, name);
    return refusal;
  };
  const take = onFile(file, useFile, (message) => say(problem, message));
  element.ondragover = (event) => event.preventDefault();
  element.ondrop = (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    take(event.dataTransfer.files[0]);
  };

  /** A link shows its own data, unless a draft was typed over just that. Any other is in History. */
  async function restore() {
    const standing = (await Promise.all(Object.values(drafts).map((each) => each.standing()))).flatMap(
      (each) => each ?? [],
    );
    const [isFree, { data }] = [!touched.size && !engine.playing, engine.run];
    const isOverThis = (/** @type {Version} */ { id, more }) =>
      isFree && (!data || more?.base === data || thisTab[OPENED] === `${id} ${data}`);
    for (const { version, text } of standing.toSorted((a, b) => a.version.time - b.version.time)) {
      const kind = String(version.slot);
      if (touched.has(kind) || (kind === inUse.kind && text !== inUse.text && !isOverThis(version))) continue;
      put(kind, text, version);
      if (isOverThis(version) && kind === (thisTab[TAB] ?? (data ? "" : kind))) tab = kind;
    }
    if (!sending) compare();
  }

  let [summarised, hasRestored] = ["", false];
  /** @param {Payloads.workshop.world} payload */
  function draw({ kind: read, text, game, summary, examples, notes, table }) {
    const [kind, { settings }] = [read === "text" ? "sentences" : read, engine.run];
    say(figure.part("summary"), summary);
    figure.part("tokens").replaceChildren(...examples.map(tokenRow));
    figure.part("change-columns").hidden = !table;
    figure.part("change-columns").onclick = () => table && pickColumns(table, shown[tab], chosen().kind);
    element.closest("[data-demo]")?.classList.toggle("running-text", read === "text");
    figure.part("notes").replaceChildren(...notes.map((note) => make("li", {}, note)));

    const isNews =
      !summarised ||
      kind !== inUse.kind ||
      text !== inUse.source ||
      (text === null && summary !== summarised);
    summarised = summary;
    if (isNews && !sending) {
      inUse = { kind, text: game ? JSON.stringify(game) : (text ?? ""), source: text };
      // What the reader has typed or chosen since it was asked for stays in front.
      if (!isPending || tab !== kind) put(kind, inUse.text);
      if (!isPending) tab = kind;
      picked[kind] = String(settings.columns);
      if (!isPending && kind === "sentences") readAs.value = settings.kind === read ? read : "prose";
      compare();
    }
    if (engine.isLive && !hasRestored) restore();
    hasRestored ||= engine.isLive;
  }

  figure.watch(draw, { follows: "run" });
}
