// Brings a model's weights to Python, a checked piece at a time. Each piece is kept for the next try or visit.
import { keep, recall, revise } from "../history/store.js";

const AT_ONCE = 4;
const STALL_MS = 120_000; // for one piece
const STORAGE_PATIENCE_MS = 8000;

/** @typedef {{url: string, bytes: number, at: number, integrity: string}} Piece compressed, and where it goes */

/** @param {Piece} piece */
const keyOf = ({ integrity }) => `weights ${integrity}`;

/**
 * @param {Piece} piece
 * @param {string} root
 * @param {AbortSignal} cancelled
 */
async function download({ url, integrity }, root, cancelled) {
  const stop = new AbortController();
  const abort = () => stop.abort();
  const timer = setTimeout(abort, STALL_MS);
  cancelled.addEventListener("abort", abort);
  try {
    // Not through the browser's cache, which would hold a second copy, or a damaged one for good.
    const response = await fetch(root + url, { integrity, cache: "no-store", signal: stop.signal });
    return new Uint8Array(await response.arrayBuffer());
  } finally {
    clearTimeout(timer);
    cancelled.removeEventListener("abort", abort);
  }
}

/** @param {Data} content */
const inflated = async (content) =>
  new Uint8Array(
    await new Response(
      new Blob([content]).stream().pipeThrough(new DecompressionStream("deflate")),
    ).arrayBuffer(),
  );

export class Loader {
  /** @type {"stored" | "loading" | "ready" | "error"} */
  state = "stored";
  problem = "";
  /** Whether this browser holds every piece. */
  isKept = false;
  /** @type {Set<Piece>} those that Python has */
  #arrived = new Set();
  #attempt = new AbortController();
  #hasStorage = true;

  /**
   * @param {Engine} engine
   * @param {Piece[]} pieces
   */
  constructor(engine, pieces) {
    this.engine = engine;
    this.pieces = pieces;
    this.total = pieces.reduce((sum, { bytes }) => sum + bytes, 0);
    this.key = `model ${engine.page.root} ${engine.page.demo}`;
    engine.onChange(() => {
      if (!engine.fault || this.state === "error") return;
      this.#arrived.clear();
      this.#end(
        "error",
        `${engine.fault.message}${engine.isLive ? " This device may be short of memory." : ""}`,
      );
    });
    recall(this.key).then((kept) => {
      this.isKept = pieces.length > 0 && String(kept) === String(pieces.map(keyOf));
      engine.update();
    });
  }

  get loaded() {
    return [...this.#arrived].reduce((sum, { bytes }) => sum + bytes, 0);
  }

  /** How many bytes are still to be downloaded, Python's among them. */
  get owed() {
    const { python, page } = this.engine;
    const files = python ? [] : Object.values(page.runtime.files);
    return files.reduce((sum, { bytes }) => sum + bytes, this.total - this.loaded);
  }

  async load() {
    const { engine } = this;
    if (this.state === "loading" || this.state === "ready") return;
    this.#attempt = new AbortController();
    const { signal } = this.#attempt;
    [this.state, this.problem] = ["loading", ""];
    if (engine.fault || !this.connecting) this.connecting = engine.connect();
    engine.update();
    try {
      await this.connecting;
      await this.#tell("reserve", { size: engine.page.model?.size });
      const owed = this.pieces.filter((piece) => !this.#arrived.has(piece));
      /** @type {Promise<boolean>[]} */
      const writings = [];
      const fetchOwed = async () => {
        for (let piece = owed.shift(); piece && !signal.aborted; piece = owed.shift()) {
          const stored = await this.#recall(piece);
          const content = stored ?? (await download(piece, engine.page.root, signal));
          if (!stored) writings.push(keep(keyOf(piece), content));
          await this.#tell("receive", { at: piece.at, piece: await inflated(content) });
          this.#arrived.add(piece);
          engine.update();
        }
      };
      await Promise.all(Array.from({ length: AT_ONCE }, fetchOwed));
      if (signal.aborted) return;
      Promise.all(writings).then((written) => written.every(Boolean) && this.#noteKept());
      const { error } = await engine.send("unpack");
      if (!engine.fault) this.#end(error ? "error" : "ready", error);
    } catch (error) {
      const failed = "Part of the model could not be downloaded, or came damaged. What has arrived is kept.";
      if (!signal.aborted) this.#end("error", error instanceof Refusal ? error.message : failed);
    }
  }

  cancel() {
    this.#end("stored");
  }

  /**
   * A piece can be downloaded again, so storage that never answers is given up on.
   * @param {Piece} piece
   * @returns {Promise<Uint8Array | undefined>}
   */
  async #recall(piece) {
    if (!this.#hasStorage) return undefined;
    const silence = new Promise((resolve) => setTimeout(resolve, STORAGE_PATIENCE_MS, null));
    const found = await Promise.race([recall(keyOf(piece)), silence]);
    this.#hasStorage &&= found !== null;
    return found?.length === piece.bytes ? found : undefined;
  }

  /** Pieces of an earlier build make way. */
  #noteKept() {
    const keys = this.pieces.map(keyOf);
    revise(this.key, (earlier = [], store) => {
      for (const key of earlier) if (!keys.includes(key)) store.delete(key);
      return keys;
    });
  }

  /**
   * @param {string} command
   * @param {object} args
   */
  async #tell(command, args) {
    const { python, address, fault } = this.engine;
    const { error } = python ? await python.ask({ ...address, command, args }) : { error: fault?.message };
    if (error) throw new Refusal(error);
  }

  /** @param {Loader["state"]} state */
  #end(state, problem = "") {
    this.#attempt.abort();
    [this.state, this.problem] = [state, problem];
    this.engine.update();
  }
}

class Refusal extends Error {}
