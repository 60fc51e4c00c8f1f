// What earlier releases kept in a browser becomes versions. Nothing else knows how they kept it.
import { startingWith } from "./store.js";

const OF_THE_DEFAULT_WORLD = "0  ";
const CELL = "python cell ";

/**
 * At first there was one draft of each kind, and the one before it.
 * @param {Data} kept
 * @returns {Data[]} the newest first
 */
function draftsIn(kept) {
  if (Array.isArray(kept)) return kept;
  const base = kept.base ? "another" : OF_THE_DEFAULT_WORLD;
  const shown = Object.entries(kept.drafts)
    .filter(([kind, text]) => kind !== "game" || text === kept.painted)
    .toSorted(([a], [b]) => Number(b === kept.tab) - Number(a === kept.tab));
  const aside = [...Object.entries(kept.replaced), ["game", kept.painted]];
  return [
    ...shown.map(([kind, text]) => ({ kind, text, base })),
    ...aside.map(([kind, text]) => ({ kind, text, isAside: true })),
  ].filter(({ text }) => text);
}

/** @param {IDBObjectStore} store */
export function upgrade(store) {
  let time = Date.now() - 60_000; // when they were made is not known, but their order is
  /** @type {(version: object, content?: unknown) => void} */
  const add = (version, content) => {
    const { id } = { id: Math.random().toString(36).slice(2), ...version };
    store.put({ ...version, id, time: time-- }, `version ${id}`);
    if (content !== undefined) store.put(content, `content ${id}`);
  };
  /** @type {(key: string, use: (value: Data) => void) => void} */
  const read = (key, use) => {
    const request = store.get(key);
    request.onsuccess = () => request.result !== undefined && use(request.result);
  };
  /** @type {typeof read} */
  const move = (key, use) => read(key, (value) => [use(value), store.delete(key)]);
  const opening = (/** @type {string} */ text) => `“${text.trim().replace(/\s+/g, " ").slice(0, 50)}”`;

  move("runs", (index) => {
    for (const entry of index) {
      const { key, label = "A run from an earlier visit" } =
        typeof entry === "string" ? { key: entry } : entry;
      const [shelf, address] = [key.slice(0, key.lastIndexOf(" ")), key.split(" ").at(-1)];
      const where = address.startsWith("kept=") ? { id: address.slice(5) } : { link: address };
      add({ shelf, name: label, key, ...where });
      const decoded = (/** @type {string} */ text) =>
        Uint8Array.from(atob(text), (each) => each.charCodeAt(0));
      read(key, (file) => typeof file === "string" && store.put(decoded(file), key));
    }
  });
  move("workshop drafts", (kept) => {
    for (const { kind: slot, text, editing, base, isAside } of draftsIn(kept)) {
      if (isAside) add({ shelf: "drafts", slot, name: "" });
      const name = opening(slot === "game" ? JSON.parse(text).players.join(", ") : text);
      add(
        { shelf: "drafts", slot, name, more: { editing, base: base === OF_THE_DEFAULT_WORLD ? "" : base } },
        text,
      );
    }
  });
  move("class links", (text) => text && add({ shelf: "class", slot: "links", name: opening(text) }, text));
  const cells = store.getAllKeys(startingWith(CELL));
  cells.onsuccess = () => {
    for (const key of cells.result.map(String))
      move(key, (code) => add({ shelf: "python", slot: key.slice(CELL.length), name: opening(code) }, code));
  };
}
