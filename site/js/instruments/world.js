// Where the workshop's world comes from: a preset, the game editor, pasted text or a file.
import { findAll, part, say } from "../shell/dom.js";
import { onFile, toBase64 } from "../shell/files.js";
import { openSource } from "../shell/runs.js";
import { gameEditor } from "./game-editor.js";

/** @type {Instrument} */
export function world(figure, engine) {
  const [problem, pasted, file] = ["problem", "pasted", "file"].map((name) => part(figure, name));
  const report = (/** @type {string} */ message) => say(problem, message);
  /** @type {Record<string, string>} what each tab holds */
  const drafts = { game: "", text: "", pairs: "" };
  let tab = "game";
  /** @type {Data} */
  let inUse;
  let shown = "";

  /**
   * @param {"use_data" | "use_preset"} command
   * @param {object} args
   */
  async function use(command, args) {
    engine.draft = undefined;
    const refusal = await openSource(engine, command, args);
    report(refusal);
    return refusal;
  }

  async function useDraft() {
    const as_pairs = tab === "pairs";
    const refusal = await use("use_data", {
      content: await toBase64(new Blob([drafts[tab]])),
      name: "",
      as_pairs,
    });
    if (refusal) offerDraft();
    return !refusal;
  }

  // So that Begin trains on what the reader can see.
  function offerDraft() {
    const current = inUse.game ? JSON.stringify(inUse.game) : inUse.text;
    engine.draft = drafts[tab].trim() && drafts[tab] !== current ? useDraft : undefined;
    engine.update();
  }

  /** @param {string} kind */
  function openTab(kind) {
    tab = kind;
    for (const each of findAll(figure, "[data-tab]")) each.ariaPressed = String(each.dataset.tab === kind);
    for (const section of findAll(figure, "[data-for]")) section.hidden = !section.dataset.for.includes(kind);
    if (kind !== "game") pasted.value = drafts[kind];
    offerDraft();
  }

  const showGame = gameEditor(figure, (game) => {
    drafts.game = JSON.stringify(game);
    useDraft();
  });
  for (const each of findAll(figure, "[data-tab]")) each.onclick = () => openTab(each.dataset.tab);
  for (const button of findAll(figure, "[data-preset]")) {
    button.onclick = () => {
      shown = "";
      use("use_preset", { name: button.dataset.preset });
    };
  }
  pasted.oninput = () => {
    drafts[tab] = pasted.value;
    offerDraft();
  };
  part(figure, "use-text").onclick = useDraft;
  part(figure, "choose-file").onclick = () => file.click();
  const take = onFile(file, (content, name) => use("use_data", { content, name }), report);
  figure.ondragover = (event) => event.preventDefault();
  figure.ondrop = (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    take(event.dataTransfer.files[0]);
  };

  // Only a different world is shown afresh, so that moving a slider never wipes what is being typed.
  const draw = (/** @type {Data} */ data) => {
    if (shown === JSON.stringify(data)) return;
    [shown, inUse] = [JSON.stringify(data), data];
    drafts[data.kind] = data.game ? JSON.stringify(data.game) : (data.text ?? "");
    openTab(data.kind);
    say(part(figure, "summary"), data.summary);
    if (data.game) showGame(data.game);
  };
  engine.watch(figure, "world", draw, { follows: "run" });
}
