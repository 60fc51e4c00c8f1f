// Keeps the run on show on this device. One that no link can hold is never thrown out; the rest are spares.
import { cherish, recall, revise, unsafeWork } from "./kept.js";

const INDEX = "runs";
const MOST_SPARES = 6;
const SPARE_AFTER_MS = 400;
const [WHILE_TRAINING_MS, SAVING_SHARE] = [2000, 1 / 20];

/**
 * @typedef {{key: string, isSpare: boolean, identity?: string, label?: string}} Entry the newest comes first
 * @typedef {{name: string, identity: string}} Copy
 */

/**
 * Version 2 listed only keys.
 * @param {(Entry | string)[]} [index]
 */
const entriesIn = (index = []) =>
  index.map((each) => (typeof each === "string" ? { key: each, isSpare: !each.includes(" kept=") } : each));

export class Keeper {
  /** @type {{token: string, name: string, parent?: Copy, shownAs?: string}} where the run on show is written */
  #slot = { token: "", name: "" };
  /** @type {{key: string, run: Summary, token: string, content?: Uint8Array} | undefined} the last that was kept */
  #last;
  /** @type {Copy | undefined} kept, but never trained or edited: the next takes its place */
  #untouched;
  #timer = 0;
  #watched = "";
  #restUntil = 0;

  /**
   * @param {RunEngine} engine
   * @param {() => boolean} isOpening
   */
  constructor(engine, isOpening) {
    this.engine = engine;
    this.prefix = `run ${engine.page.root} ${engine.page.demo} `;
    engine.onChange(() => engine.isLive && engine.python && !isOpening() && this.#consider());
  }

  get #here() {
    const { token } = this.engine;
    if (this.#slot.token !== token) this.#slot = { token, name: token, parent: this.#untouched };
    return this.#slot;
  }

  /** The run's link or, if no link can hold it, the name that it is kept under and how far it has got. */
  get address() {
    const { link, step, replayTo } = this.engine.run;
    const { shownAs, name } = this.#here;
    return link ?? `kept=${shownAs ?? name}${step || replayTo ? `&step=${replayTo || step}` : ""}`;
  }

  /** @param {URLSearchParams} fields */
  #key(fields) {
    const name = fields.get("kept");
    return this.prefix + new URLSearchParams(name ? { kept: name } : [...fields].toSorted());
  }

  /**
   * @param {URLSearchParams} fields of an address
   * @returns {Promise<Uint8Array | undefined>} its run file
   */
  async recall(fields) {
    const key = this.#key(fields);
    const content = (this.#last?.key === key && this.#last.content) || (await recall(key));
    return typeof content === "string"
      ? Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0))
      : content;
  }

  /**
   * Another tab may have the same run open, so any change to it is kept under a new name.
   * @param {string} name
   */
  opened(name) {
    const { token, run } = this.engine;
    this.#slot = { token, name: token, shownAs: name, parent: { name, identity: run.identity } };
    this.#last = { key: "", ...this.#last, run, token };
  }

  /** @returns {Promise<{name: string, label: string}[]>} this demo's runs that no link can hold */
  async list() {
    const start = `${this.prefix}kept=`;
    return entriesIn(await recall(INDEX))
      .filter(({ key, isSpare }) => key.startsWith(start) && !isSpare)
      .map(({ key, label }) => ({ name: key.slice(start.length), label: label ?? "An earlier run" }));
  }

  /** @param {string} name */
  forget(name) {
    const key = `${this.prefix}kept=${name}`;
    return revise(INDEX, (index, store) => {
      store.delete(key);
      return entriesIn(index).filter((entry) => entry.key !== key);
    });
  }

  #consider() {
    const { run, token, playing } = this.engine;
    const isPrecious = run.link === null;
    const before = this.#last?.token === token ? this.#last.run : undefined;
    const isWorthIt = (isPrecious || (run.step > 0 && !playing && !run.replayTo)) && !run.fault;
    // Steps can be replayed from the address, but nothing else can.
    const canWait = isPrecious && playing && String(before?.events.length) === String(run.events.length);
    const subject = !isWorthIt || before?.identity === run.identity ? "" : canWait ? token : run.identity;
    if (!isPrecious && unsafeWork().some(({ name }) => name === "run")) cherish("run", Promise.resolve(true));
    if (subject === this.#watched) return;
    this.#watched = subject;
    clearTimeout(this.#timer);
    const wait = canWait ? this.#restUntil - performance.now() : isPrecious ? 0 : SPARE_AFTER_MS;
    if (subject && wait <= 0) cherish("run", this.#save());
    else if (subject)
      this.#timer = setTimeout(() => (isPrecious ? cherish("run", this.#save()) : this.#save()), wait);
  }

  async #save() {
    const started = performance.now();
    const { result: content } = await this.engine.send("save", { compressed: false }, "keep");
    const [{ run, token }, slot] = [this.engine, this.#here];
    if (!content) return Boolean(run.fault) || this.engine.isBusy;
    const [isSpare, { parent }] = [run.link !== null, slot];
    const key = this.#key(new URLSearchParams(run.link ?? { kept: slot.name }));
    [this.#last, this.#watched] = [{ key, run, token, content }, ""];
    this.#restUntil =
      performance.now() + Math.max(WHILE_TRAINING_MS, (performance.now() - started) / SAVING_SHARE);

    const when = new Date().toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const label = `${when}: seed ${run.settings.seed}, ${(run.step * run.batch).toLocaleString("en")} ${run.unit}`;
    const write = (/** @type {number} */ mostSpares) =>
      revise(INDEX, (index, store) => {
        const entries = [
          { key, isSpare, identity: run.identity, label },
          ...entriesIn(index).filter((each) => each.key !== key),
        ];
        // The run that this one grew from becomes a spare, unless another tab has taken it further.
        const grewFrom = entries.find((each) => each.key === `${this.prefix}kept=${parent?.name}`);
        if (grewFrom && !isSpare && grewFrom.identity === parent?.identity) grewFrom.isSpare = true;
        const evicted = entries.filter((each) => each.isSpare).slice(mostSpares);
        for (const each of evicted) store.delete(each.key);
        store.put(content, key);
        return entries.filter((each) => !evicted.includes(each));
      });
    const isKept = (await write(MOST_SPARES)) || (!isSpare && (await write(0)));
    if (!isSpare) {
      slot.shownAs = undefined;
      this.#untouched =
        run.step || run.events.length ? undefined : { name: slot.name, identity: run.identity };
      this.engine.update();
    }
    return isKept || isSpare;
  }
}
