// Draws a panel's untrained charts under Node, so that they arrive with the text and not with the script.
import { readFileSync, writeFileSync } from "node:fs";
import { parseHTML } from "linkedom/worker";
import * as d3 from "untaught/charts/d3-parts.js";
import { Figure } from "untaught/shell/figure.js";
import { engineOf } from "untaught/shell/run-engine.js";

const WIDTH = 480; // a column of the panel; the picture is scaled to whatever room it gets
const LETTER_WIDTH = 56; // at 100 px

function pretendToBeABrowser({ document, Element }) {
  class Observer {
    observe() {}
  }
  const ruler = { measureText: (text) => ({ width: LETTER_WIDTH * text.length }) };
  document.createElement("canvas").constructor.prototype.getContext = () => ruler;
  document.fonts = new EventTarget();
  Object.defineProperty(Element.prototype, "clientWidth", { value: WIDTH });
  Object.assign(globalThis, {
    document,
    d3,
    innerWidth: 1280,
    ResizeObserver: Observer,
    IntersectionObserver: Observer,
    getComputedStyle: () => ({ getPropertyValue: () => "" }),
    reportError: () => {},
  });
}

/** Reads page.html and writes posters.json, both in the working folder. */
export function drawPosters(drawings) {
  const page = parseHTML(readFileSync("page.html", "utf8"));
  pretendToBeABrowser(page);
  const data = JSON.parse(document.querySelector("[data-part=page-data]").textContent);
  const [engine, posters] = [engineOf(data, { soon() {} }), []];
  for (const element of document.querySelectorAll("#panel > .main > [data-drawing]")) {
    try {
      drawings[element.dataset.drawing](new Figure(element, engine));
    } catch {} // one that needs a real browser waits for one
    for (const svg of element.querySelectorAll(".chart > svg")) {
      svg.setAttribute("viewBox", `0 0 ${WIDTH} ${svg.getAttribute("height")}`);
      svg.setAttribute("width", "100%");
      svg.setAttribute("class", "poster");
      posters.push([element.id, svg.parentElement.dataset.part, svg.outerHTML]);
    }
  }
  writeFileSync("posters.json", JSON.stringify(posters));
}
