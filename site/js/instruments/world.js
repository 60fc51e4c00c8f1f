// Where the workshop's world comes from: a preset, the game editor, pasted text or a file.
import { find, findAll, part, say } from "../shell/dom.js";
import { onFile, toBase64 } from "../shell/files.js";
import { openSource } from "../shell/runs.js";
import { gameEditor } from "./game-editor.js";

/** @type {Instrument} */
export function world(figure, engine) {
  const [problem, pasted, file] = ["problem", "pasted", "file"].map((name) => part(figure, name));
  const report = (/** @type {string} */ message) => say(problem, message);
  const use = (/** @type {string} */ content, /** @type {string} */ name) =>
    openSource(engine, "use_data", { content, name });
  const useText = async (/** @type {string} */ text, as_pairs = false) =>
    report(
      await openSource(engine, "use_data", { content: await toBase64(new Blob([text])), name: "", as_pairs }),
    );
  const showGame = gameEditor(figure, (game) => useText(JSON.stringify(game)));

  /** @param {string} kind */
  function openTab(kind) {
    for (const tab of findAll(figure, "[data-tab]")) tab.ariaPressed = String(tab.dataset.tab === kind);
    for (const section of findAll(figure, "[data-for]")) section.hidden = !section.dataset.for.includes(kind);
  }
  for (const tab of findAll(figure, "[data-tab]")) tab.onclick = () => openTab(tab.dataset.tab);
  for (const button of findAll(figure, "[data-preset]")) {
    button.onclick = async () => {
      shown = "";
      report(await openSource(engine, "use_preset", { name: button.dataset.preset }));
    };
  }
  part(figure, "use-text").onclick = () =>
    useText(pasted.value, find(figure, "[data-tab=pairs]").ariaPressed === "true");
  part(figure, "choose-file").onclick = () => file.click();
  const take = onFile(file, use, report);
  figure.ondragover = (event) => event.preventDefault();
  figure.ondrop = (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    take(event.dataTransfer.files[0]);
  };

  // Only a different world is shown afresh, so that moving a slider never wipes what is being typed.
  let shown = "";
  const draw = (/** @type {Data} */ data) => {
    if (shown === JSON.stringify(data)) return;
    shown = JSON.stringify(data);
    openTab(data.kind);
    say(part(figure, "summary"), data.summary);
    if (data.game) showGame(data.game);
    else pasted.value = data.text ?? "";
  };
  engine.watch(figure, "world", draw, { follows: "run" });
}
