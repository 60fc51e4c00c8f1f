// The ways a run begins: from a link, from new settings, from the reader's data, or again after a fault.
import { SPEEDS } from "./pace.js";
import { notify } from "./status.js";

/** Parts of the hash that are about the page and not the experiment. */
const PAGE_KEYS = ["theme", "controls"];

/** @type {{link: string, opened?: boolean, source?: [string, object]}} what it takes to make this run again */
let recipe = { link: "" };

export function hashFields() {
  const fields = new URLSearchParams(location.hash.includes("=") ? location.hash.slice(1) : "");
  return new URLSearchParams([...fields].map(([key, value]) => [key.trim().toLowerCase(), value]));
}

/**
 * @param {Engine} engine
 * @param {URLSearchParams} fields
 */
export async function openLink(engine, fields) {
  for (const key of PAGE_KEYS) fields.delete(key);
  const speed = fields.get("speed")?.trim().toLowerCase() ?? "";
  if (Object.hasOwn(SPEEDS, speed)) engine.speed = speed;
  recipe = { link: fields.toString() };
  engine.focus = {};
  const { result } = await engine.send("open", { link: recipe.link });
  if (!result) return;
  recipe.opened = true;
  const waits = result.long ? ["This link replays a long run. Press Begin to start it."] : [];
  const problems = result.problems.length ? ["Part of this link was left out.", ...result.problems] : [];
  notify([...problems, ...waits].join(" "));
  if (!engine.frame.replayTo || result.long) return;
  const { revision } = engine.frame;
  if (engine.isBusy) await engine.send("pause"); // answered after whatever was pressed while Python loaded
  if (engine.frame.revision === revision) engine.play(true);
}

/**
 * Keep the settings in the address, so that a reload starts the same run.
 * @param {Engine} engine
 */
export function rememberSettings(engine) {
  const keepsData = !recipe.source;
  const kept = [...hashFields()].filter(([key]) => PAGE_KEYS.includes(key) || (keepsData && key === "data"));
  const changed = Object.entries({ ...engine.frame.settings, speed: engine.speed }).filter(
    ([name, value]) => value !== (engine.page.settings[name]?.default ?? "normal"),
  );
  const hash = new URLSearchParams([...changed.map(([name, value]) => [name, String(value)]), ...kept]);
  history.replaceState(null, "", `${location.pathname}${location.search}${hash.toString() && `#${hash}`}`);
}

/**
 * @param {Engine} engine
 * @param {object} settings those to change
 * @param {boolean} playing
 */
export async function restart(engine, settings, playing) {
  const done = engine.send("restart", { settings }, `restart ${Object.keys(settings)}`);
  engine.point({ moment: undefined });
  engine.play(playing);
  notify((await done).error ?? "");
  if (!engine.isBusy) rememberSettings(engine);
}

/**
 * Replace the run with one from the reader's data or run file. If that is refused, the old run stays.
 * @param {Engine} engine
 * @param {"use_data" | "use_preset" | "load"} command
 * @param {object} args
 * @returns {Promise<string>} why it was refused, if it was
 */
export async function openSource(engine, command, args) {
  engine.play(false);
  const { error, dropped } = await engine.send(command, args, command);
  if (error || dropped) return error ?? "";
  recipe.source = [command, args];
  if (engine.page.takesData) engine.earlier = [];
  engine.focus = {};
  notify("");
  rememberSettings(engine);
  engine.update();
  return "";
}

/** @param {Engine} engine */
export function reconnect(engine) {
  const { link, opened, source } = recipe;
  const { settings } = engine.frame;
  engine.connect();
  if (!opened) return openLink(engine, new URLSearchParams(link));
  engine.send("open", { link });
  if (source) engine.send(...source);
  notify("");
  return source?.[0] === "load" ? undefined : restart(engine, settings, false);
}
