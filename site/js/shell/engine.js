// One panel's run, seen from the page. A single loop talks to Python, one request at a time: first the
// reader's commands, then training, then whichever figures are out of date.
import { Fault, Python } from "../runtime/client.js";
import { Pace, SPEEDS } from "./pace.js";
import { View } from "./view.js";

const SLICE_SECONDS = 0.1;
const OFF_SCREEN_DELAY_MS = 300;
const PATIENCE_MS = { usual: 20_000, withData: 240_000 };
const EARLIER_RUNS = 6;
const NOT_RUNNING = { error: "That could not be done, because Python is not running." };

/** @typedef {{result?: Data, error?: string, dropped?: boolean}} Outcome */
/** @typedef {{command: string, args: object, key?: string, settle: (outcome: Outcome) => void}} Order */

export class Engine {
  /** @type {Python | undefined} set once it has started */
  python;
  /** @type {Fault | undefined} */
  fault;
  /** @type {{loaded: number, total: number} | undefined} */
  download;
  playing = false;
  speed = "normal";
  state = "loading";
  /** @type {Frame[]} the last frames of earlier runs */
  earlier = [];
  /** @type {Record<string, any>} what the reader has pointed the figures at */
  focus = {};
  /** @type {(() => Promise<boolean>) | undefined} adopts data that is on show but not in use, if it can */
  draft;

  /** @type {Order[]} the first is with Python if the loop is running */
  #orders = [];
  /** @type {View[]} */
  #views = [];
  /** @type {(() => void)[]} */
  #listeners = [];
  #pace = new Pace();
  #intent = 0; // counts the reader's starts, so that the end of an old run cannot stop a new one
  #looping = false;
  #pending = false;
  #drawing = 0;
  #wake = () => {};

  /** @param {Page} page */
  constructor(page) {
    this.page = page;
    this.frame = page.frame;
    document.addEventListener("visibilitychange", () => this.update());
  }

  get isBusy() {
    return this.#orders.length > 0;
  }

  async connect() {
    const afresh = Boolean(this.fault);
    this.fault = undefined;
    this.frame = { ...this.frame, run: 0 };
    for (const view of this.#views) view.forget();
    try {
      const python = new Python(this.page.runtime, {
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

  /** @param {boolean} playing */
  play(playing) {
    if (this.playing && !playing) this.send("pause");
    this.playing = playing;
    this.#intent += 1;
    this.#pace.reset();
    this.update();
  }

  /** @param {object} focus */
  point(focus) {
    Object.assign(this.focus, focus);
    this.update();
  }

  /**
   * Keep a figure drawn from one of Python's views.
   * @param {HTMLElement} figure
   * @param {string} name
   * @param {(data: Data) => void} draw
   * @param {import("./view.js").ViewOptions} [options]
   */
  watch(figure, name, draw, options = {}) {
    const view = new View(figure, name, draw, options);
    this.#views.push(view);
    new IntersectionObserver((entries) => {
      view.visible = Boolean(entries.at(-1)?.isIntersecting);
      this.update();
    }).observe(figure);
  }

  /** @param {() => void} listener called now, and after every change */
  onChange(listener) {
    this.#listeners.push(listener);
    listener();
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
        if (await this.#turn()) this.#pending = true;
      }
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
    } finally {
      this.#looping = false;
    }
  }

  /** @returns {Promise<boolean>} whether there may be more to do */
  async #turn() {
    const live = this.#views.filter((view) => view.visible && view.follows === "steps");
    if (this.isBusy) {
      const { command, args, settle } = this.#orders[0];
      const outcome = await this.#exchange(this.#orders.length > 1 ? [] : live, { command, args });
      this.#orders.shift();
      if (this.frame.fault && !this.isBusy) this.playing = false;
      settle(outcome);
      return true;
    }
    if (document.hidden) return false;
    const stale = this.#staleViews();
    const urgent = stale.filter((view) => view.visible && !(this.playing && view.follows === "rest"));
    if (urgent.length) await this.#exchange(urgent);
    if (this.isBusy) return true;
    if (this.playing) await this.#train(live);
    else if (!urgent.length && stale.length && (await this.#sleep(OFF_SCREEN_DELAY_MS)))
      await this.#catchUp(stale);
    return this.playing || this.isBusy || this.#staleViews().length > 0;
  }

  #staleViews() {
    return this.frame.fault ? [] : this.#views.filter((view) => view.isStale(this.frame));
  }

  /** @param {View[]} views one at a time, so that a command never waits for them all */
  async #catchUp(views) {
    for (const view of views) if (!this.isBusy && !this.playing) await this.#exchange([view]);
  }

  /** @param {View[]} views */
  async #train(views) {
    const speed = SPEEDS[this.frame.replayTo ? "max" : this.speed];
    const { steps, wait } = this.#pace.due((speed * this.frame.steps) / this.page.seconds);
    if (!steps) return void (await this.#sleep(wait));
    const intent = this.#intent;
    await this.#exchange(views, { command: "advance", args: { steps, seconds: SLICE_SECONDS } });
    if (!this.frame.training && intent === this.#intent) this.playing = false;
  }

  /**
   * @param {View[]} views
   * @param {object} [command]
   * @returns {Promise<Outcome>}
   */
  async #exchange(views, command) {
    const asked = Object.fromEntries(views.map((view) => [view.name, view.args()]));
    const patience = this.page.takesData ? PATIENCE_MS.withData : PATIENCE_MS.usual;
    const reply = await this.python?.ask({ demo: this.page.demo, ...command, views: asked }, patience);
    if (reply.frame.run !== this.frame.run && this.frame.step) {
      this.earlier = [...this.earlier, this.frame].slice(-EARLIER_RUNS);
    }
    this.frame = reply.frame;
    for (const view of views) {
      if (reply.views[view.name]) view.receive(this.frame, asked[view.name], reply.views[view.name]);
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
      setTimeout(resolve, milliseconds, true);
      this.#wake = () => resolve(false);
    });
  }

  // Deferred, so that Python already has its next request while the page draws.
  #scheduleDraw() {
    this.#drawing ||= setTimeout(() => {
      this.#drawing = 0;
      this.state = this.#currentState();
      for (const view of this.#views) view.draw(this.python && this.frame.run ? this.frame : null);
      for (const listener of this.#listeners) listener();
    });
  }

  #currentState() {
    if (this.fault) return "error";
    if (!this.python || !this.frame.run) return "loading";
    if (this.playing) return "training";
    if (this.isBusy) return this.state;
    if (this.frame.fault) return "error";
    return this.frame.atEnd ? "done" : this.frame.step ? "paused" : "ready";
  }

  /** @param {Fault} fault */
  fail(fault) {
    this.fault = fault;
    this.python = undefined;
    this.playing = false;
    for (const order of this.#orders.splice(0)) order.settle(NOT_RUNNING);
    this.update();
  }
}
