// What stays on this device between visits. Storage can take seconds to open, so silence never means "nothing".

/** @type {Promise<IDBDatabase> | undefined} */
let opening;

/** @returns {Promise<IDBDatabase>} */
const open = () =>
  new Promise((resolve, onerror) => {
    const request = indexedDB.open("untaught");
    const onupgradeneeded = () => request.result.createObjectStore("kept");
    Object.assign(request, { onupgradeneeded, onsuccess: () => resolve(request.result), onerror });
  });

/**
 * Make some requests: all of them or, where storage is full or denied, none.
 * @param {(store: IDBObjectStore) => unknown} use
 * @returns {Promise<boolean>} whether they were made
 */
export async function withStore(use) {
  try {
    opening ??= open();
    const transaction = (await opening).transaction("kept", "readwrite");
    use(transaction.objectStore("kept"));
    await new Promise((oncomplete, onabort) => Object.assign(transaction, { oncomplete, onabort }));
    return true;
  } catch {
    return false;
  }
}

/**
 * @param {string} key
 * @returns {Promise<Data>}
 */
export async function recall(key) {
  /** @type {IDBRequest | undefined} */
  let request;
  return (await withStore((store) => (request = store.get(key)))) ? request?.result : undefined;
}

/**
 * @param {string} key
 * @param {unknown} value
 */
export const keep = (key, value) => withStore((store) => store.put(value, key));

/**
 * Read, change and write in one go, so that no other tab can come between.
 * @param {string} key
 * @param {(value: Data, store: IDBObjectStore) => unknown} change
 */
export const revise = (key, change) =>
  withStore((store) => {
    const request = store.get(key);
    request.onsuccess = () => {
      try {
        store.put(change(request.result, store), key);
      } catch {
        store.transaction.abort();
      }
    };
  });

/** @param {string} start of some keys */
export const startingWith = (start) => IDBKeyRange.bound(start, `${start}\uffff`);

/**
 * Some private modes never answer.
 * @template T
 * @param {Promise<T>} answer
 * @returns {Promise<T | undefined>}
 */
export const promptly = (answer, milliseconds = 1500) =>
  Promise.race([answer, new Promise((resolve) => setTimeout(resolve, milliseconds))]);
