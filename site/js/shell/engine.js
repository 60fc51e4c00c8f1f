// One run, seen from the page. A single loop talks to Python, one request at a time: first the reader's
// commands, then figures in view, then training, and last the figures out of sight. It touches no element.
import { Fault } from "../runtime/fault.js";
import { Pace, SPEEDS } from "./pace.js";

const SLICE_SECONDS = 0.1;
const OFF_SCREEN_DELAY_MS = 300;
const MOST_OFF_SCREEN_MS = 1500; // a dearer figure waits until it is seen
const PATIENCE_MS = { usual: 20_000, withData: 240_000 };
const NOT_RUNNING = { error: "That could not be done, because Python is not running." };

/**
 * @typedef {import("./view.js").View} View
 * @typedef {import("../runtime/client.js").Python} Python
 * @typedef {{result?: Data, error?: string, dropped?: boolean, before?: Frame}} Outcome
 * @typedef {{command: string, args: object, key?: string, settle: (outcome: Outcome) => void}} Order
 *
 * @typedef {object} Focus what the reader has pointed the figures at
 * @property {number} [moment] the step that they have rewound to
 * @property {string} [text]
 * @property {number} [draw]
 * @property {number} [position]
 * @property {string} [lit] the name of a head
 *
 * @typedef {object} Surroundings
 * @property {(options: import("../runtime/client.js").Options) => Python} start
 * @property {() => boolean} isHidden
 * @property {(task: () => void) => void} soon runs a task once Python has been given its next request
 */

export class Engine {
  /** @type {Python | undefined} set once it has started */
  python;
  /** @type {Fault | undefined} */
  fault;
  /** @type {{loaded: number, total: number} | undefined} */
  download;
  /** Whether `frame` is Python's own, and not the one that came with the page. */
  isLive = false;
  playing = false;
  speed = "normal";
  state = "loading";
  /** @type {Frame[]} the last frames of earlier runs */
  earlier = [];
  /** @type {Focus} */
  focus = {};
  /** @type {Set<() => Promise<boolean>>} each adopts something that is on show but not in use, if it can */
  drafts = new Set();
  /** @type {Record<string, (() => unknown) | undefined>} what the panel’s buttons do, for others to do too */
  actions = {};
  /** @type {Set<View>} */
  views = new Set();

  /** @type {Order[]} the first is with Python if the loop is running */
  #orders = [];
  /** @type {Set<() => void>} */
  #listeners = new Set();
  #held = 0; // commands that are known to be coming, and that go before all others
  #pace = new Pace();
  #intent = 0; // counts the reader's starts, so that the end of an old run cannot stop a new one
  #looping = false;
  #pending = false;
  #drawing = false;
  #wake = () => {};

  /**
   * @param {Page} page
   * @param {Surroundings} surroundings
   */
  constructor(page, surroundings) {
    this.page = page;
    this.frame = page.frame;
    this.surroundings = surroundings;
  }

  get isBusy() {
    return this.#orders.length > 0 || this.#held > 0;
  }

  /** The command that Python is working on, or is about to. */
  get doing() {
    return this.#orders[0]?.command;
  }

  async connect() {
    const afresh = Boolean(this.fault);
    [this.fault, this.isLive] = [undefined, false];
    try {
      const python = this.surroundings.start({
        afresh,
        onFault: (fault) => this.fail(fault),
        onProgress: (loaded, total) => {
          this.download = { loaded, total };
          this.update();
        },
      });
      await python.ready;
      this.python = python;
      this.update();
    } catch (error) {
      this.fail(error instanceof Fault ? error : new Fault(`Python could not be started (${error}).`));
    }
  }

  /**
   * Queue a command. A waiting one with the same key is dropped, as when a slider is dragged.
   * @param {string} command a method of `Session`
   * @param {object} [args]
   * @param {string} [key]
   * @returns {Promise<Outcome>}
   */
  send(command, args = {}, key = undefined) {
    if (this.fault) return Promise.resolve(NOT_RUNNING);
    return new Promise((settle) => {
      if (key && this.#orders.length > 1 && this.#orders.at(-1)?.key === key)
        this.#orders.pop()?.settle({ dropped: true });
      this.#orders.push({ command, args, key, settle });
      this.update();
    });
  }

  /**
   * Hold everything back until some commands are known, and give those before any that came meanwhile.
   * @template T
   * @param {() => Promise<() => Promise<T>>} prepare resolves to a function that sends them
   * @returns {Promise<T>}
   */
  async first(prepare) {
    const ahead = new Set(this.#orders);
    this.#held += 1;
    const give = await prepare();
    const later = this.#orders.filter((order) => !ahead.has(order));
    this.#orders = this.#orders.filter((order) => ahead.has(order));
    const outcome = give();
    this.#orders.push(...later);
    this.#held -= 1;
    this.update();
    return outcome;
  }

  /** Put to use whatever has been typed. Resolves to false if some of it is refused. */
  async adoptDrafts() {
    for (const adopt of [...this.drafts]) if (!(await adopt())) return false;
    return true;
  }

  /** @param {boolean} playing */
  play(playing) {
    if (this.playing && !playing) this.send("pause");
    if (playing) this.focus.moment = undefined;
    this.playing = playing;
    this.#intent += 1;
    this.#pace.reset();
    this.update();
  }

  /** @param {Focus} focus */
  point(focus) {
    Object.assign(this.focus, focus);
    this.update();
  }

  /**
   * @param {() => void} listener called now, and after every change
   * @returns {() => void} stops that
   */
  onChange(listener) {
    this.#listeners.add(listener);
    listener();
    return () => this.#listeners.delete(listener);
  }

  update() {
    this.#scheduleDraw();
    this.#wake();
    this.#loop();
  }

  async #loop() {
    this.#pending = true;
    if (this.#looping) return;
    this.#looping = true;
    try {
      while (this.python && this.#pending) {
        this.#pending = false;
        // A change can arrive after a turn has found nothing to do, so its answer must not clear the flag.
        if (!(await this.#turn())) continue;
        this.#pending = true;
        this.#scheduleDraw();
      }
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
    } finally {
      this.#looping = false;
    }
  }

  /** @returns {Promise<boolean>} whether there may be more to do */
  async #turn() {
    if (this.#held) return false;
    if (this.isBusy) {
      const { command, args, settle } = this.#orders[0];
      const before = this.frame;
      const outcome = await this.#exchange([], { command, args });
      this.#orders.shift();
      if (this.frame.fault && !this.isBusy) this.playing = false;
      settle({ ...outcome, before });
      return true;
    }
    if (this.surroundings.isHidden() || !this.isLive) return false;
    if (this.playing) return this.#train();
    const stale = this.frame.fault ? [] : [...this.views].filter((view) => view.isStale(this));
    const seen = stale.filter((view) => view.visible);
    const cheap = stale.filter((view) => view.cost < MOST_OFF_SCREEN_MS);
    if (seen.length) await this.#exchange(seen);
    else if (!cheap.length) return false;
    else if (await this.#sleep(OFF_SCREEN_DELAY_MS)) await this.#catchUp(cheap);
    return true;
  }

  /** @param {View[]} views a slice at a time, until anything else comes up */
  async #catchUp(views) {
    for (const view of views) {
      while (!this.#pending && view.cost < MOST_OFF_SCREEN_MS && view.isStale(this))
        await this.#exchange([view]);
    }
  }

  async #train() {
    const speed = SPEEDS[this.frame.replayTo ? "max" : this.speed];
    const { steps, wait } = this.#pace.due((speed * this.frame.steps) / this.page.seconds);
    const now = performance.now();
    const due = [...this.views].filter(
      (view) =>
        view.visible && view.isDueWhileTraining(now) && view.wish(this).link === undefined && view.wanted(),
    );
    if (!steps) {
      const stale = due.filter((view) => view.isStale(this));
      await (stale.length ? this.#exchange(stale) : this.#sleep(wait));
      return true;
    }
    const intent = this.#intent;
    const live = due.filter(
      (view) => view.isStale(this) || (view.follows !== "run" && view.wish(this).at === undefined),
    );
    const { error } = await this.#exchange(live, {
      command: "advance",
      args: { steps, seconds: SLICE_SECONDS },
    });
    if (error) this.fail(new Fault(`Training stopped: ${error}`));
    if (!this.frame.training && intent === this.#intent) this.playing = false;
    return true;
  }

  /**
   * @param {View[]} views
   * @param {object} [command]
   * @returns {Promise<Outcome>}
   */
  async #exchange(views, command) {
    const cheapestFirst = views.toSorted((a, b) => a.cost - b.cost);
    const wishes = Object.fromEntries(cheapestFirst.map((view) => [view.id, view.wish(this)]));
    const patience = this.page.takesData ? PATIENCE_MS.withData : PATIENCE_MS.usual;
    if (!this.python) return NOT_RUNNING;
    const reply = await this.python.ask({ demo: this.page.demo, ...command, views: wishes }, patience);
    if (reply.frame) [this.frame, this.isLive] = [reply.frame, true];
    for (const view of views) {
      if (reply.views[view.id])
        view.receive(wishes[view.id], this.frame, reply.views[view.id], performance.now());
    }
    this.#scheduleDraw();
    return reply;
  }

  /**
   * @param {number} milliseconds
   * @returns {Promise<boolean>} false if something happened first
   */
  #sleep(milliseconds) {
    return new Promise((resolve) => {
      this.python?.wait(milliseconds).then(() => resolve(true));
      this.#wake = () => resolve(false);
    });
  }

  #scheduleDraw() {
    if (this.#drawing) return;
    this.#drawing = true;
    this.surroundings.soon(() => {
      this.#drawing = false;
      this.state = this.#currentState();
      for (const listener of this.#listeners) {
        // One that fails, as that of a frame which has gone may, must not keep the others from hearing.
        try {
          listener();
        } catch (error) {
          this.#listeners.delete(listener);
          globalThis.reportError?.(error);
        }
      }
    });
  }

  #currentState() {
    if (this.fault) return "error";
    if (!this.python || !this.isLive) return "loading";
    if (this.playing) return "training";
    if (this.isBusy) return this.state;
    if (this.frame.fault) return "error";
    return this.frame.atEnd ? "done" : this.frame.step ? "paused" : "ready";
  }

  /** @param {Fault} fault */
  fail(fault) {
    this.python?.close();
    this.fault = fault;
    this.python = undefined;
    this.playing = false;
    for (const order of this.#orders.splice(0)) order.settle(NOT_RUNNING);
    this.update();
  }
}
