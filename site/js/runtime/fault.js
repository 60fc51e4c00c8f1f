/** Something that keeps Python from working, in words for the reader. */
export class Fault extends Error {
  /** @param {string} message */
  constructor(message, canRetry = true) {
    super(message);
    this.canRetry = canRetry;
  }
}
