// One figure's standing request to Python, and whether its answer is still that of the run on show.

const LIVE_SHARE = 1 / 14; // of the time while training that one figure may take
const LIVE_GAP_MS = 45;

/**
 * @typedef {{figure: string, args: object, at?: number, edits?: number, link?: string}} Wish what Python's `Viewer` is asked
 * @typedef {{payload?: Data, error?: string, exact?: boolean, step?: number, wish?: Wish}} Answer
 *
 * @typedef {object} ViewOptions
 * @property {() => object} [args] the reader's choices; one that is undefined has its default
 * @property {"steps" | "rest" | "history" | "run"} [follows] the moment on show, even while training; the
 *   same, once training stops; the whole run so far, wherever it is rewound to; or only a new run
 * @property {() => boolean} [wanted] false while it should not be worked out at all
 *
 * @typedef {object} Placing what the page says about this one instance
 * @property {string} figure
 * @property {object} [args]
 * @property {number} [at] the step to show unless the reader rewinds, or to show for good if `pinned`
 * @property {boolean} [pinned]
 * @property {number} [edits] how many had been made at that step when it was pinned
 * @property {string} [link] of another run, to show instead of the reader's
 * @property {Data} [stored] the payload for that run, or for the default run, with the default choices
 */

export class View {
  // Not a count: frames that share a run each have their own copy of this module.
  id = Math.random().toString(36).slice(2);
  visible = false;
  /** @type {Answer | undefined} */
  answer;
  /** @type {number | undefined} the share done, while an answer is in the making */
  progress;
  #stamp = "";
  #making = { stamp: "", ms: 0 };
  #cost = 0;
  #answeredAt = 0;

  /**
   * @param {Placing} placing
   * @param {ViewOptions} options
   */
  constructor(placing, { args = () => ({}), follows = "steps", wanted = () => true }) {
    this.placing = placing;
    this.args = args;
    this.follows = follows;
    this.wanted = wanted;
  }

  /** What it took last time or has taken so far, in milliseconds. */
  get cost() {
    return Math.max(this.#cost, this.#making.ms);
  }

  /**
   * @param {Engine} engine
   * @returns {Wish}
   */
  wish({ frame, focus }) {
    const { figure, at, pinned, edits, stored } = this.placing;
    const chosen = Object.entries(this.args()).filter(([, value]) => value !== undefined);
    const args = { ...this.placing.args, ...Object.fromEntries(chosen) };
    const isUntouched = frame.step === 0 && frame.edits.length === 0;
    const link = this.placing.link ?? (stored && isUntouched && !pinned ? "" : undefined);
    if (link !== undefined) return { figure, args, link, at };
    const canRewind = this.follows === "steps" || this.follows === "rest";
    if (pinned) return { figure, args, at, edits };
    const step = canRewind ? (focus.moment ?? at) : undefined;
    return { figure, args, at: step !== undefined && step < frame.step ? step : undefined };
  }

  /**
   * @param {Wish} wish
   * @param {Frame} frame
   */
  #stampFor(wish, frame) {
    if (wish.link !== undefined) return JSON.stringify(wish);
    const ignoresEdits = this.follows === "run" || this.placing.pinned;
    const subject = ignoresEdits ? frame.origin : wish.at === undefined ? frame.identity : frame.lineage;
    return JSON.stringify([wish, subject]);
  }

  /**
   * Whether Python has to be asked. A stored payload is taken up here, if it is the very one that is wanted.
   * @param {Engine} engine
   */
  isStale(engine) {
    const wish = this.wish(engine);
    const stamp = this.#stampFor(wish, engine.frame);
    if (stamp === this.#stamp) return false;
    const { stored, args = {} } = this.placing;
    if (!stored || wish.link === undefined || JSON.stringify(wish.args) !== JSON.stringify(args))
      return this.wanted();
    [this.#stamp, this.answer, this.progress] = [stamp, { payload: stored, wish }, undefined];
    return false;
  }

  /**
   * While training, a figure waits in proportion to what it costs.
   * @param {number} now
   */
  isDueWhileTraining(now) {
    return (
      this.follows !== "rest" && now - this.#answeredAt >= Math.max(this.#cost / LIVE_SHARE, LIVE_GAP_MS)
    );
  }

  /**
   * @param {Wish} wish as it was when it was sent
   * @param {Frame} frame
   * @param {{data?: Answer, error?: string, progress?: number, ms: number}} reply
   * @param {number} now
   */
  receive(wish, frame, { data, error, progress, ms }, now) {
    const stamp = this.#stampFor(wish, frame);
    this.#making = { stamp, ms: ms + (stamp === this.#making.stamp ? this.#making.ms : 0) };
    this.progress = progress;
    if (progress !== undefined) return;
    [this.#stamp, this.#cost, this.#answeredAt] = [stamp, this.#making.ms, now];
    this.#making = { stamp: "", ms: 0 };
    this.answer = { ...data, error, wish };
  }
}
