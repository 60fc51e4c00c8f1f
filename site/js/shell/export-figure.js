// Any figure as a picture that stands alone: its charts and their headings, laid out as on the page.
import { mark, textWidth } from "../charts/canvas.js";
import * as d3 from "../charts/d3.js";
import { find, findAll, make } from "./dom.js";
import { download } from "./files.js";

const [MARGIN, TITLE, SOURCE] = [16, 28, 18];
// XML has no way to write these, and terminal colour codes start with one.
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is being looked for
const UNWRITABLE = /[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|\p{Surrogate}/gu;
const PNG_SCALE = 2;
const STYLES = `fill fill-opacity stroke stroke-width stroke-opacity stroke-dasharray stroke-linecap
  stroke-linejoin opacity paint-order font-family font-size font-weight text-anchor`.split(/\s+/);

/**
 * @param {Element | null} text
 * @param {number} width
 */
function fitTo(text, width) {
  text?.setAttribute("textLength", width.toFixed(1));
  text?.setAttribute("lengthAdjust", "spacingAndGlyphs");
}

/** @param {SVGSVGElement} chart */
function styledCopy(chart) {
  const copy = /** @type {SVGSVGElement} */ (chart.cloneNode(true));
  const twins = findAll(copy, "*");
  findAll(chart, "*").forEach((mark, index) => {
    const style = getComputedStyle(mark);
    twins[index].removeAttribute("style");
    // A picture cannot load the page's typefaces, so whichever stands in is held to the same widths.
    if (mark.tagName === "text" && !mark.children.length) fitTo(twins[index], mark.getComputedTextLength());
    for (const name of STYLES) twins[index].setAttribute(name, style.getPropertyValue(name));
  });
  return copy;
}

/**
 * Each word of the HTML text in an element, where it stands.
 * @param {HTMLElement} element
 */
function* wordsIn(element) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const parent = node.parentElement;
    if (!parent || parent.closest("svg, script, button, select, label, textarea, .unseen")) continue;
    for (const { 0: word, index } of (node.textContent ?? "").matchAll(/\S+/g)) {
      const range = new Range();
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      const [box] = range.getClientRects();
      if (box) yield { word, box, style: getComputedStyle(parent) };
    }
  }
}

/** @param {HTMLElement} figure or a row of them, each with its own title */
export function toSvg(figure) {
  const plot = figure.matches("[data-figure]") ? find(figure, ".plot") : figure;
  const area = plot.getBoundingClientRect();
  const source = plot === figure ? "" : (find(figure, ".source")?.textContent ?? "");
  const heading = plot === figure ? 0 : TITLE + (source ? SOURCE : 0);
  const [left, top] = [area.left - MARGIN, area.top - MARGIN - heading];
  // A box that scrolls gives the lines in view, each whole.
  const words = [...wordsIn(plot)].filter(
    ({ box }) => box.bottom <= area.bottom + 1 && box.top >= area.top - 1,
  );
  const title = find(figure, ".figure-title");
  const right = Math.max(
    area.right,
    area.left + textWidth(title.textContent, 16),
    area.left + textWidth(source, 13),
    ...words.map(({ box }) => box.right),
  );
  const [width, height] = [right - left, area.bottom - top].map((size) => Math.ceil(size) + MARGIN);
  const svg = d3
    .create("svg")
    .attr("width", width)
    .attr("height", height)
    .attr("viewBox", [0, 0, width, height]);
  svg.append("title").text(title.textContent);
  const paper = getComputedStyle(document.documentElement).backgroundColor;
  svg.append("rect").attr("width", width).attr("height", height).attr("fill", paper);
  const { color, fontFamily } = getComputedStyle(title);
  const lettering = { fill: color, "font-family": fontFamily, "font-size": 15, "font-weight": 600 };
  if (plot !== figure) mark(svg, "text", { x: MARGIN, y: MARGIN + 12, ...lettering }).text(title.textContent);
  const quiet = { ...lettering, "font-size": 12, "font-weight": 400 };
  if (source) mark(svg, "text", { x: MARGIN, y: MARGIN + 12 + SOURCE, ...quiet }).text(source);
  for (const chart of findAll(plot, "svg")) {
    const box = chart.getBoundingClientRect();
    if (box.width)
      svg
        .append(() => styledCopy(chart))
        .attr("x", box.left - left)
        .attr("y", box.top - top);
  }
  for (const swatch of findAll(plot, ".swatch")) {
    const { x, y, width, height } = swatch.getBoundingClientRect();
    mark(svg, "rect", {
      x: x - left,
      y: y - top,
      width,
      height,
      fill: getComputedStyle(swatch).backgroundColor,
    });
  }
  for (const { word, box, style } of words) {
    const text = svg.append("text").text(word).attr("fill", style.color);
    fitTo(text.node(), box.width);
    text.attr("x", box.left - left).attr("y", box.top + 0.8 * box.height - top);
    for (const name of ["font-family", "font-size", "font-weight"])
      text.attr(name, style.getPropertyValue(name));
  }
  return new XMLSerializer()
    .serializeToString(/** @type {Node} */ (svg.node()))
    .replace(UNWRITABLE, "\ufffd");
}

/**
 * @param {string} svg
 * @returns {Promise<Blob>}
 */
async function toPng(svg) {
  const image = make("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const canvas = make("canvas", { width: image.width * PNG_SCALE, height: image.height * PNG_SCALE });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

/**
 * @param {HTMLElement} figure
 * @param {string} name of the file, without its ending
 * @param {"svg" | "png"} kind
 */
export async function exportFigure(figure, name, kind) {
  const svg = toSvg(figure);
  download(`${name}.${kind}`, kind === "png" ? await toPng(svg) : new Blob([svg], { type: "image/svg+xml" }));
}
