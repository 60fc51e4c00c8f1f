// The ways a run begins: from a link, a file, new settings or the reader's data, or again after a fault.
import { Fault } from "../runtime/fault.js";
import { toBase64 } from "./files.js";
import { keepRun, recall } from "./kept.js";
import { SPEEDS } from "./pace.js";

/** Parts of the hash that are about the page and not the experiment. */
export const PAGE_KEYS = ["theme", "controls", "figure", "run", "lead", "args", "speed"];
const EARLIER_RUNS = 6;
const KEEP_AFTER_MS = 400;
const MOST_RUN_BYTES = 100e6;

/** @param {URLSearchParams} fields */
export const runFields = (fields) =>
  new URLSearchParams([...fields].filter(([key]) => !PAGE_KEYS.includes(key)));

/**
 * What the address should say about a run: its link or, if no link can hold it, the name it is kept under.
 * @param {Frame} frame
 */
export const addressOf = ({ link, identity }) => link ?? `kept=${identity}`;

export class Runs {
  /** Tells this run from others with the same settings, across the browser's history. */
  token = "";
  /** @type {{text: string, token: string}} */
  #notice = { text: "", token: "" };
  /** @type {{address: string, content: string} | undefined} the last run file that was made */
  #saved;
  /** @type {URLSearchParams | undefined} a link that Python has not opened yet */
  #asked;
  #opening = 0;

  /** @param {Engine} engine */
  constructor(engine) {
    this.engine = engine;
    this.#keepAtRest();
  }

  /** What there is to say about how this run began. */
  get notice() {
    return this.#notice.token === this.token ? this.#notice.text : "";
  }

  /** Whether a link has been asked for that the frame does not show yet. */
  get isOpening() {
    return this.#asked !== undefined;
  }

  /** @param {string} text */
  notify(text) {
    this.#notice = { text, token: this.token };
    this.engine.update();
  }

  /** @param {string} address */
  #key(address) {
    const fields = [...new URLSearchParams(address)].toSorted();
    return `run ${this.engine.page.root} ${this.engine.page.demo} ${new URLSearchParams(fields)}`;
  }

  /**
   * Give a command that makes another run. If it is refused, the old run stays.
   * @param {string} command
   * @param {object} args
   * @param {string} [key]
   */
  async replace(command, args, key) {
    const { engine } = this;
    const outcome = await engine.send(command, args, key);
    const { before } = outcome;
    if (outcome.error || !before) return outcome;
    const isNewWorld = engine.page.takesData && command !== "restart" && command !== "replay";
    const others = engine.earlier.filter(({ identity }) => identity !== before.identity);
    const isWorthKeeping = before.step > 0 && before.identity !== engine.frame.identity;
    engine.earlier = isNewWorld ? [] : isWorthKeeping ? [...others, before].slice(-EARLIER_RUNS) : others;
    engine.focus = isNewWorld ? {} : { ...engine.focus, moment: undefined };
    this.token = Math.random().toString(36).slice(2);
    engine.update();
    return outcome;
  }

  /** @param {URLSearchParams} fields */
  useSpeed(fields) {
    const speed = fields.get("speed")?.trim().toLowerCase();
    if (speed && Object.hasOwn(SPEEDS, speed)) this.engine.speed = speed;
    return speed;
  }

  /** @param {URLSearchParams} given */
  async open(given) {
    const { engine } = this;
    const speed = this.useSpeed(given);
    const [fields, turn] = [runFields(given), ++this.#opening];
    const isPlain = !["src", "kept", "step"].some((key) => fields.has(key));
    this.#asked = given;
    const problems = await (isPlain
      ? this.#openLink(fields, speed)
      : engine.first(() => this.#find(fields, speed)));
    if (turn !== this.#opening || engine.fault) return;
    this.#asked = undefined;
    this.notify(problems.join(" "));
  }

  /**
   * @param {URLSearchParams} fields
   * @param {string | undefined} speed
   * @returns {Promise<() => Promise<string[]>>} gives the commands, once it is known what they are
   */
  async #find(fields, speed) {
    const [source, address] = [fields.get("src"), fields.toString()];
    /** @param {string} problem */
    const instead = (problem) => async () => [problem, ...(await this.#openLink(new URLSearchParams()))];
    if (source)
      return this.#fetch(source, fields).catch((error) =>
        instead(`${source} could not be opened: ${error.message}`),
      );
    const isSaved = this.#saved && this.#key(this.#saved.address) === this.#key(address);
    const content = isSaved ? this.#saved?.content : await recall(this.#key(address));
    if (content) {
      return async () =>
        (await this.replace("load", { content })).error ? this.#openLink(fields, speed) : [];
    }
    if (!fields.has("kept")) return () => this.#openLink(fields, speed);
    return instead("That address names a run that is no longer kept in this browser, so this is a new one.");
  }

  /**
   * A run file or, for a demo that takes data, the data itself, from wherever an author hosts it.
   * @param {string} source
   * @param {URLSearchParams} fields
   */
  async #fetch(source, fields) {
    const response = await fetch(source).catch(() => {
      throw new Error("it is unreachable, or its host does not send Access-Control-Allow-Origin.");
    });
    if (!response.ok) throw new Error(`its host answered ${response.status}.`);
    const file = await response.blob();
    if (file.size > MOST_RUN_BYTES) throw new Error(`it is larger than ${MOST_RUN_BYTES / 1e6} MB.`);
    const [content, isRun] = [await toBase64(file), (await file.slice(0, 2).text()) === "PK"];
    const link = new URLSearchParams([...fields].filter(([key]) => key !== "src")).toString();
    return async () => {
      const opened = this.engine.send("open", { link: isRun ? "" : link });
      const { error } = await this.replace(isRun ? "load" : "use_data", { content });
      return [
        ...((await opened).result?.problems ?? []),
        ...(error ? [`${source} could not be opened. ${error}`] : []),
      ];
    };
  }

  /**
   * @param {URLSearchParams} fields
   * @param {string} [speed] so that Python can name a bad one
   * @returns {Promise<string[]>} what to tell the reader
   */
  async #openLink(fields, speed) {
    const { engine } = this;
    const link = new URLSearchParams([...fields, ...(speed ? [["speed", speed]] : [])]).toString();
    const { result, error } = await this.replace("open", { link });
    if (error && !engine.fault) engine.fail(new Fault(error, false));
    if (!result) return [];
    const problems = result.problems.length ? ["Part of this link was left out.", ...result.problems] : [];
    const { replayTo, identity } = engine.frame;
    if (!replayTo) return problems;
    if (result.long) return [...problems, "This link replays a long run, so it waited for Begin."];
    if (engine.isBusy) await engine.send("pause"); // answered after whatever was pressed while Python loaded
    if (engine.frame.identity === identity) engine.play(true);
    return problems;
  }

  /**
   * @param {object} settings those to change
   * @param {boolean} playing
   */
  async restart(settings, playing) {
    const done = this.replace("restart", { settings }, `restart ${Object.keys(settings)}`);
    this.engine.play(playing);
    this.notify((await done).error ?? "");
  }

  async replay() {
    const done = this.replace("replay", {});
    this.engine.play(true);
    const { moves, left } = (await done).result ?? {};
    const moved = moves ? "The sliders move again where you moved them." : "";
    this.notify(
      `${moved} ${left ? "Edits to the weights, and changes at the last step, are left out." : ""}`.trim(),
    );
  }

  /** After a fault: the same run again, from its kept file if there is one, or else by replay. */
  async reconnect() {
    const { engine } = this;
    const { frame, isLive } = engine;
    const fallback = frame.link === null ? this.#saved?.address : undefined;
    const fields = this.#asked ?? new URLSearchParams(fallback ?? addressOf(frame));
    engine.connect();
    await this.open(fields);
    if (isLive && fallback && fallback !== addressOf(frame))
      this.notify("This is the run as it was when it last stood still. The steps since then were lost.");
  }

  #keepAtRest() {
    const { engine } = this;
    let [timer, watched] = [0, ""];
    const isAtRest = () =>
      engine.isLive && engine.python && !engine.playing && !engine.isBusy && !this.isOpening;
    const save = async () => {
      const address = addressOf(engine.frame);
      if (!isAtRest()) return;
      const { result } = await engine.send("save", { compressed: false });
      this.#saved = { address, content: result };
      if (result) keepRun(this.#key(address), result);
    };
    engine.onChange(() => {
      const { frame } = engine;
      const isWorthIt = (frame.step > 0 || frame.link === null) && !frame.fault && !frame.replayTo;
      const subject =
        isAtRest() && isWorthIt && addressOf(frame) !== this.#saved?.address ? frame.identity : "";
      if (subject === watched) return;
      watched = subject;
      clearTimeout(timer);
      if (subject) timer = setTimeout(save, frame.link === null ? 0 : KEEP_AFTER_MS);
    });
  }
}
