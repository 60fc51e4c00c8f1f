// What stays on this device between visits: typed work, and recent runs. Where storage is denied, nothing does.

const MOST_RUNS = 6;
const PATIENCE_MS = 1500; // some private modes never answer

/** @type {Promise<IDBDatabase> | undefined} */
let opening;

/**
 * @param {IDBRequest} request
 * @returns {Promise<any>}
 */
const outcome = (request) =>
  new Promise((resolve, onerror) =>
    Object.assign(request, { onsuccess: () => resolve(request.result), onerror }),
  );

function open() {
  const request = indexedDB.open("untaught");
  request.onupgradeneeded = () => request.result.createObjectStore("kept");
  return outcome(request);
}

/**
 * The request is made whenever the store opens, even if its caller has stopped waiting by then.
 * @param {(store: IDBObjectStore) => IDBRequest} use
 * @returns {Promise<{result: any} | undefined>}
 */
async function withStore(use) {
  try {
    opening ??= open();
    const made = opening.then((base) =>
      outcome(use(base.transaction("kept", "readwrite").objectStore("kept"))),
    );
    made.catch(() => {});
    await Promise.race([opening, new Promise((_, reject) => setTimeout(reject, PATIENCE_MS))]);
    return { result: await made };
  } catch {
    return undefined;
  }
}

/** @param {string} key */
export const recall = async (key) => (await withStore((store) => store.get(key)))?.result;

/**
 * @param {string} key
 * @param {unknown} value
 */
export const keep = (key, value) => withStore((store) => store.put(value, key));

/** Whether it is known to have worked. */
export const forgetAll = async () => Boolean(await withStore((store) => store.clear()));

/**
 * The oldest runs make way.
 * @param {string} key
 * @param {string} content of the run file
 */
export async function keepRun(key, content) {
  const stored = keep(key, content);
  /** @type {string[]} */
  const keys = [key, ...((await recall("runs")) ?? []).filter((/** @type {string} */ each) => each !== key)];
  for (const old of keys.splice(MOST_RUNS)) withStore((store) => store.delete(old));
  await Promise.all([stored, keep("runs", keys)]);
}
