// The ways a run begins: from a link, from new settings, from the reader's data, or again after a fault.
import { SPEEDS } from "./pace.js";
import { notify } from "./status.js";

/** Parts of the hash that are about the page and not the experiment. */
const PAGE_KEYS = ["theme", "controls"];

/** @type {{link: string, source?: [string, object]}} what it would take to make this run again */
let origin = { link: "" };

export const hashFields = () =>
  new URLSearchParams(location.hash.includes("=") ? location.hash.slice(1) : "");

/**
 * @param {Engine} engine
 * @param {URLSearchParams} fields
 */
export async function openLink(engine, fields) {
  for (const key of PAGE_KEYS) fields.delete(key);
  const speed = fields.get("speed")?.trim().toLowerCase() ?? "";
  if (Object.hasOwn(SPEEDS, speed)) engine.speed = speed;
  origin = { link: fields.toString() };
  engine.focus = {};
  const { result } = await engine.send("open", { link: origin.link });
  if (!result) return;
  const waits = result.long ? ["This link replays a long run. Press Begin to start it."] : [];
  const problems = result.problems.length ? ["Part of this link was left out.", ...result.problems] : [];
  notify([...problems, ...waits].join(" "));
  if (engine.frame.replayTo && !result.long && !engine.isBusy) engine.play(true);
}

/**
 * Keep the settings in the address, so that a reload starts the same run.
 * @param {Engine} engine
 */
export function rememberSettings(engine) {
  const keepsData = !origin.source;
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
  const { error } = await engine.send(command, args, command);
  if (error) return error;
  origin.source = [command, args];
  if (engine.page.takesData) engine.earlier = [];
  engine.focus = {};
  engine.update();
  return "";
}

/** @param {Engine} engine */
export function reconnect(engine) {
  const { link, source } = origin;
  const { run, settings } = engine.frame;
  engine.connect();
  if (!run) return openLink(engine, new URLSearchParams(link));
  engine.send("open", { link });
  if (source) engine.send(...source);
  return restart(engine, settings, false);
}
