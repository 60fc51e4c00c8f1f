// Whatever the reader has made, as versions. Each is a record of its own, so tabs never write over each other.
import { upgrade } from "./earlier-releases.js";
import { recall, startingWith, withStore } from "./store.js";

const DOWNLOADS = ["weights ", "model ", "findings "];
const MOST_REPLAYABLE = 12; // runs that keep their weights, only to save a replay

/**
 * @typedef {object} Version
 * @property {string} id
 * @property {string} shelf which pages list it
 * @property {number} time
 * @property {string} name for the reader. One with none records only that a box was left empty.
 * @property {string} [slot] the box that it was typed in
 * @property {boolean} [isSlight] too little to warn of losing
 * @property {string} [link] that replays it, if it is such a run
 * @property {string} [key] of its content, if that is not the usual one
 * @property {Data} [more] for whoever opens it
 */

/** @type {Map<string, {version: Version, content: Data, hasFailed?: boolean, isSafe: boolean}>} */
export const unwritten = new Map();

export const newId = () => Math.random().toString(36).slice(2);
const keyOf = (/** @type {Version} */ { id, key }) => key ?? `content ${id}`;
export const announceChange = () => globalThis.dispatchEvent?.(new Event("untaught-history"));

/** @type {Promise<boolean> | undefined} */
let upgrading;

/**
 * @param {string[]} [shelves] by default, all
 * @returns {Promise<Version[]>} the newest first
 */
export async function versionsOn(shelves) {
  upgrading ??= withStore(upgrade);
  await upgrading;
  /** @type {IDBRequest | undefined} */
  let request;
  const isRead = await withStore((store) => (request = store.getAll(startingWith("version "))));
  const stored = isRead ? request?.result.filter((/** @type {Version} */ { id }) => !unwritten.has(id)) : [];
  return [...stored, ...[...unwritten.values()].map(({ version }) => version)]
    .filter(({ shelf }) => shelves?.includes(shelf) ?? true)
    .sort((a, b) => b.time - a.time);
}

/** @param {Version} version */
export const contentOf = (version) => unwritten.get(version.id)?.content ?? recall(keyOf(version));

/** @param {number} spared how many of the newest keep theirs */
async function dropReplayableWeights(spared) {
  const replayable = (await versionsOn()).filter(({ link }) => link !== undefined);
  await withStore((store) => replayable.slice(spared).map((version) => store.delete(keyOf(version))));
}

/**
 * Until it is written, and if it cannot be, this page holds it.
 * @param {Omit<Version, "time">} given
 * @param {Data} content
 * @returns {Promise<boolean>} whether it was written
 */
export async function add(given, content) {
  const [version, { id, link }] = [{ ...given, time: Date.now() }, given];
  const isSafe = link !== undefined || Boolean(given.isSlight);
  const attempt = { version, content, hasFailed: unwritten.get(id)?.hasFailed, isSafe };
  unwritten.set(id, attempt);
  const write = async (/** @type {Data} */ what) =>
    unwritten.get(id) !== attempt ||
    withStore((store) => {
      store.put(version, `version ${id}`);
      return what === undefined ? store.delete(keyOf(version)) : store.put(what, keyOf(version));
    });
  const dropDownloads = () => withStore((store) => DOWNLOADS.map((each) => store.delete(startingWith(each))));
  const isWritten =
    (await write(content)) ||
    (await dropDownloads().then(() => write(content))) ||
    (await dropReplayableWeights(0).then(() => write(link === undefined ? content : undefined)));
  attempt.hasFailed = !isWritten;
  if (isWritten && unwritten.get(id) === attempt) unwritten.delete(id);
  if (isWritten && link !== undefined && content) dropReplayableWeights(MOST_REPLAYABLE);
  announceChange();
  return isWritten;
}

/** @param {Version} version */
export async function remove(version) {
  unwritten.delete(version.id);
  await withStore((store) => [`version ${version.id}`, keyOf(version)].map((key) => store.delete(key)));
  announceChange();
}
