// The buttons and sliders that drive a run, wherever on the page they stand.
import { find, findAll, part, reveal, say } from "./dom.js";
import { percent, settingValue } from "./format.js";
import { hashFields, openLink, reconnect, rememberSettings, restart } from "./runs.js";
import { notify } from "./status.js";

const SEEDS_OFFERED = 100_000; // short enough to read out

/** @param {Engine} engine */
function playLabel({ playing, frame, draft }) {
  if (playing) return "Pause";
  if (draft) return "Begin";
  return frame.atEnd ? "Keep training" : frame.step ? "Resume" : "Begin";
}

/**
 * @param {HTMLElement} panel
 * @param {Engine} engine
 */
function wireButtons(panel, engine) {
  const toggle = async () => {
    if (!engine.playing && engine.draft && !(await engine.draft())) return;
    engine.point({ moment: undefined });
    engine.play(!engine.playing);
  };
  const otherSeed = () =>
    (Number(engine.frame.settings.seed) + 1 + Math.floor(Math.random() * (SEEDS_OFFERED - 1))) %
    SEEDS_OFFERED;
  /** @type {Record<string, () => unknown>} */
  const actions = {
    play: toggle,
    remote: toggle,
    step: () => {
      engine.point({ moment: undefined });
      engine.play(false);
      engine.send("step");
    },
    replay: () => restart(engine, {}, true),
    "start-over": () => restart(engine, { seed: otherSeed() }, false),
    retry: () => reconnect(engine),
    recover: () => engine.send("recover"),
  };
  const button = (/** @type {string} */ name) => find(document, `[data-action="${name}"]`);
  for (const [name, act] of Object.entries(actions)) {
    for (const each of findAll(document, `[data-action="${name}"]`)) each.onclick = act;
  }

  let scrolledPast = false;
  new IntersectionObserver((entries) => {
    scrolledPast = entries.every((entry) => entry.boundingClientRect.bottom < 0);
    engine.update();
  }).observe(panel);

  engine.onChange(() => {
    const { fault, frame, playing } = engine;
    const stuck = Boolean(fault || frame.fault || frame.atLimit) && !playing;
    say(button("play"), playLabel(engine));
    button("play").disabled = button("step").disabled = stuck;
    button("replay").disabled = button("start-over").disabled = Boolean(fault);
    // Far below the panel, the figures still need a way to get a trained model.
    button("remote").hidden = !scrolledPast || stuck || (frame.atEnd && !playing);
    say(
      button("remote"),
      playing ? `Stop training (${percent(part(panel, "progress").value)})` : "Train the model",
    );
  });
}

/** @param {Engine} engine */
function wireSettings(engine) {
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
    input.oninput = async () => {
      show(input.value);
      if (!setting.live) return restart(engine, { [name]: input.value }, engine.playing);
      await engine.send("change", { name, value: input.value }, name);
      if (!engine.isBusy) rememberSettings(engine);
    };
    // Until Python has checked the link, the input's own limits do.
    input.value = hashFields().get(name) ?? setting.default;
    show(input.value || setting.default);
    engine.onChange(() => {
      input.disabled = Boolean(engine.fault);
      if (engine.python && !engine.isBusy) show(engine.frame.settings[name]);
    });
  }

  const speed = part(document, "speed");
  speed.oninput = () => {
    engine.speed = speed.value;
    if (engine.python) rememberSettings(engine);
    engine.update();
  };
  engine.onChange(() => {
    speed.value = engine.speed;
  });
}

/**
 * Buttons in the article that set the panel up, each from a link.
 * @param {HTMLElement} panel
 * @param {Engine} engine
 */
function wireSuggestions(panel, engine) {
  for (const button of findAll(document, "[data-try]")) {
    button.onclick = async () => {
      reveal(panel);
      if (engine.fault) return;
      const fields = new URLSearchParams(button.dataset.try);
      if (!fields.has("seed")) fields.set("seed", String(engine.frame.settings.seed));
      engine.play(false);
      const opened = openLink(engine, fields);
      engine.play("play" in button.dataset);
      engine.point(JSON.parse(button.dataset.focus ?? "{}"));
      await opened;
      notify(button.dataset.note ?? "");
      rememberSettings(engine);
    };
  }
}

/**
 * @param {HTMLElement} panel
 * @param {Engine} engine
 */
export function wireControls(panel, engine) {
  wireButtons(panel, engine);
  wireSettings(engine);
  wireSuggestions(panel, engine);
}
