/**
 * @param {ParentNode} root
 * @param {string} selector
 * @returns {any}
 */
export const find = (root, selector) => root.querySelector(selector);

/**
 * @param {ParentNode} root
 * @param {string} selector
 * @returns {any[]}
 */
export const findAll = (root, selector) => [...root.querySelectorAll(selector)];

/**
 * The element that a template marked with `data-part="name"`.
 * @param {ParentNode} root
 * @param {string} name
 */
export const part = (root, name) => find(root, `[data-part="${name}"]`);

/**
 * @param {string} tag
 * @param {object} [properties]
 * @param {(Node | string)[]} children strings stay text
 * @returns {any}
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * Set text only if it differs, so that a live region does not repeat itself.
 * @param {Element} element
 * @param {string} text
 */
export function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Returns a function that draws some data now, and again whenever the element changes width.
 * @template T
 * @param {HTMLElement} element
 * @param {(data: T) => void} draw
 */
export function responsive(element, draw) {
  /** @type {T | undefined} */
  let latest;
  let width = 0;
  const show = (/** @type {T} */ data) => {
    latest = data;
    width = element.clientWidth;
    if (width) draw(data);
  };
  new ResizeObserver(() =>
    setTimeout(() => latest !== undefined && element.clientWidth !== width && show(latest)),
  ).observe(element);
  return show;
}

/** @param {HTMLElement} element */
export function reveal(element) {
  element.scrollIntoView({ block: "start" });
  element.focus({ preventScroll: true });
}

/** Resolves once the tab is in view. */
export async function tabVisible() {
  while (document.hidden) {
    await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
  }
}

/**
 * @param {HTMLElement} body of a table
 * @param {string[][]} rows each starts with its heading
 */
export function fillTable(body, rows) {
  const cell = (/** @type {string} */ text, /** @type {number} */ index) =>
    make(index ? "td" : "th", {}, text);
  body.replaceChildren(...rows.map((row) => make("tr", {}, ...row.map(cell))));
}

/** @type {Record<string, number[] | undefined>} how far each key moves in a grid: rows, then columns */
export const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
