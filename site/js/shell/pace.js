/** @type {Record<string, number>} how many times faster than normal */
export const SPEEDS = { slow: 1 / 3, normal: 1, fast: 3, max: Number.POSITIVE_INFINITY };

const SHORTEST_TICK_MS = 40;
const MOST_DEBT_MS = 250; // after a stall, carry on instead of racing to catch up
const FLAT_OUT_STEPS = 1e6;

/** Says how many training steps are due, so that a run takes a chosen time. */
export class Pace {
  #last = 0;

  reset() {
    this.#last = 0;
  }

  /**
   * @param {number} stepsPerSecond
   * @returns {{steps: number, wait: number}} steps to take now, or else milliseconds to wait
   */
  due(stepsPerSecond) {
    if (!Number.isFinite(stepsPerSecond)) return { steps: FLAT_OUT_STEPS, wait: 0 };
    const [now, each] = [performance.now(), 1000 / stepsPerSecond];
    const tick = Math.max(each, SHORTEST_TICK_MS);
    this.#last = Math.max(this.#last || now - tick - 1, now - tick - MOST_DEBT_MS);
    if (now - this.#last < tick) return { steps: 0, wait: this.#last + tick - now };
    const steps = Math.max(Math.floor((now - this.#last) / each), 1);
    this.#last += steps * each;
    return { steps, wait: 0 };
  }
}
