import { make } from "./dom.js";

const KEEP_URL_MS = 60_000;

/**
 * @param {string} name
 * @param {Blob} content
 */
export function download(name, content) {
  const href = URL.createObjectURL(content);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_URL_MS);
}

/**
 * Bytes cross to and from Python as base64.
 * @param {Blob} content
 * @returns {Promise<string>}
 */
export const toBase64 = (content) =>
  new Promise((resolve, onerror) => {
    const reader = Object.assign(new FileReader(), { onerror });
    reader.onload = () => resolve(String(reader.result).split(";base64,")[1] ?? "");
    reader.readAsDataURL(content);
  });

/** @param {string} text */
export function fromBase64(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  // `Uint8Array.from` would stall the page on a large run.
  for (let index = 0; index < bytes.length; index++) bytes[index] = letters.charCodeAt(index);
  return new Blob([bytes]);
}

/**
 * @param {HTMLInputElement} input its `data-most-bytes` is the size limit
 * @param {(content: string, name: string) => Promise<string>} use resolves to a refusal, or to ""
 * @param {(message: string) => void} report
 * @returns {(file: File) => Promise<void>} the same handling, for a file that arrives another way
 */
export function onFile(input, use, report) {
  const most = Number(input.dataset.mostBytes);
  const take = async (/** @type {File} */ file) => {
    if (file.size > most) return report(`“${file.name}” is larger than the limit of ${most / 1e6} MB.`);
    report(`Reading “${file.name}”…`);
    const unreadable = () => `“${file.name}” could not be read. Choose a file, not a folder.`;
    report(await toBase64(file).then((content) => use(content, file.name), unreadable));
  };
  input.onchange = async () => {
    if (input.files?.length) await take(input.files[0]);
    input.value = "";
  };
  return take;
}
