// The buttons and sliders that drive a run, wherever on the page they stand.
import { hashFields } from "./address.js";
import { find, findAll, reveal, say } from "./dom.js";
import { percent, settingValue } from "./format.js";
import { lapShare } from "./status.js";

const SEEDS_OFFERED = 100_000; // short enough to read out
const DOUBLE_CLICK_MS = 350;

/** @typedef {import("./runs.js").Runs} Runs */

/** @param {Engine} engine */
function playLabel({ playing, frame, drafts }) {
  if (playing) return "Pause";
  if (drafts.size) return "Begin";
  return frame.atEnd ? "Keep training" : frame.step ? "Resume" : "Begin";
}

/**
 * @param {Runs} runs
 * @returns {Record<string, () => unknown>}
 */
export function actionsOf(runs) {
  const { engine } = runs;
  /** @param {() => unknown} act */
  const onWhatIsShown = (act) => async () => (!engine.drafts.size || (await engine.adoptDrafts())) && act();
  const otherSeed = () =>
    (Number(engine.frame.settings.seed) + 1 + Math.floor(Math.random() * (SEEDS_OFFERED - 1))) %
    SEEDS_OFFERED;
  const begin = onWhatIsShown(() => engine.play(true));
  return {
    play: () => (engine.playing ? engine.play(false) : begin()),
    step: onWhatIsShown(() => {
      engine.point({ moment: undefined });
      engine.play(false);
      engine.send("step");
    }),
    replay: onWhatIsShown(() => runs.replay()),
    afresh: onWhatIsShown(() => runs.restart({}, true)),
    "start-over": onWhatIsShown(() => runs.restart({ seed: otherSeed() }, false)),
    retry: () => runs.reconnect(),
    recover: () => engine.send("recover"),
  };
}

/** @param {Engine} engine */
function wireButtons(engine) {
  const buttons = (/** @type {string} */ name) => findAll(document, `[data-action="${name}"]`);
  let pressedAt = Number.NEGATIVE_INFINITY;
  addEventListener("click", (/** @type {Data} */ { target, detail, timeStamp }) => {
    const action = target.closest?.("[data-action]")?.dataset.action?.replace("remote", "play");
    // The second half of a double click would undo the first.
    const isEcho = action === "play" && detail === 2 && timeStamp - pressedAt < DOUBLE_CLICK_MS;
    pressedAt = timeStamp;
    if (!isEcho) engine.actions[action]?.();
  });

  // Away from the panel, the figures still need a way to get a trained model.
  const panel = find(document, "[data-demo]");
  let isAway = !panel;
  if (panel) {
    new IntersectionObserver((entries) => {
      isAway = entries.every((entry) => entry.boundingClientRect.bottom < 0);
      engine.update();
    }).observe(panel);
  }

  engine.onChange(() => {
    const { fault, frame, playing, drafts, focus } = engine;
    const isStuck = Boolean(fault || (!drafts.size && (frame.fault || frame.atLimit))) && !playing;
    for (const button of buttons("play")) say(button, playLabel(engine));
    for (const button of [...buttons("play"), ...buttons("step")]) button.disabled = isStuck;
    for (const button of ["replay", "afresh", "start-over"].flatMap(buttons))
      button.disabled = Boolean(fault);
    for (const button of buttons("remote")) {
      button.hidden = !isAway || isStuck || (frame.atEnd && !playing) || focus.moment !== undefined;
      const invitation = frame.step ? "Resume training" : "Train the model";
      say(button, playing ? `Stop training (${percent(lapShare(frame))})` : invitation);
    }
  });
}

/** @param {Runs} runs */
function wireSettings(runs) {
  const { engine } = runs;
  for (const input of findAll(document, "[data-setting]")) {
    const name = input.dataset.setting;
    const setting = engine.page.settings[name];
    const output = input.parentElement.querySelector("output");
    const show = (/** @type {string | number} */ value) => {
      input.value = value;
      if (!output) return;
      input.ariaValueText = settingValue(engine.page, name, value);
      say(output, input.ariaValueText);
    };
    const apply = () => {
      show(input.value);
      if (setting.live) return engine.send("change", { name, value: input.value }, name);
      return runs.restart({ [name]: input.value }, engine.playing);
    };
    // A typed value is taken once it is finished: on Enter, or on leaving the box.
    const isTyped = input.type === "number" || input.type === "text";
    input[isTyped ? "onchange" : "oninput"] = apply;
    // Until Python has checked the link, the input's own limits do.
    input.value = hashFields().get(name) ?? setting.default;
    show(input.value || setting.default);
    engine.onChange(() => {
      input.disabled = Boolean(engine.fault);
      const isBeingTyped = isTyped && document.activeElement === input;
      if (engine.isLive && !engine.isBusy && !isBeingTyped) show(engine.frame.settings[name]);
    });
  }

  for (const speed of findAll(document, "[data-part=speed]")) {
    speed.oninput = () => {
      engine.speed = speed.value;
      engine.update();
    };
    engine.onChange(() => {
      speed.value = engine.speed;
    });
  }
}

/**
 * Buttons in the article that set the panel up, each from a link.
 * @param {Runs} runs
 */
function wireSuggestions(runs) {
  const { engine } = runs;
  for (const button of findAll(document, "[data-try]")) {
    button.onclick = async () => {
      reveal(find(document, "[data-demo]"));
      if (engine.fault) return;
      const fields = new URLSearchParams(button.dataset.try);
      if (!fields.has("seed")) fields.set("seed", String(engine.frame.settings.seed));
      engine.play(false);
      const opened = runs.open(fields);
      engine.play("play" in button.dataset);
      await opened;
      engine.point(JSON.parse(button.dataset.focus ?? "{}"));
      runs.notify(button.dataset.note ?? "");
    };
  }
  for (const link of findAll(document, 'a[href="#panel"]')) {
    link.onclick = (/** @type {Event} */ event) => {
      event.preventDefault();
      reveal(find(document, "[data-demo]"));
    };
  }
}

/** @param {Runs} runs */
export function wireControls(runs) {
  wireButtons(runs.engine);
  wireSettings(runs);
  wireSuggestions(runs);
}
