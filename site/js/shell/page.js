// What every page has, panel or not: terms defined in place, and its History.

import { wireHistory } from "../history/dialog.js";
import { find, findAll, make, say } from "./dom.js";

const GAP = 8;

function defineInPlace() {
  const note = find(document, ".definition");
  addEventListener("click", (/** @type {Data} */ event) => {
    const term = event.target.closest?.("[data-definition]");
    if (!term || !note.showPopover || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    note.replaceChildren(make("strong", {}, term.dataset.term), ` ${term.dataset.definition}`);
    note.showPopover();
    const { left, bottom, top } = term.getBoundingClientRect();
    const fitsBelow = bottom + GAP + note.offsetHeight < innerHeight || top < note.offsetHeight + GAP;
    note.style.left = `${Math.max(GAP, Math.min(left, document.documentElement.clientWidth - note.offsetWidth - GAP))}px`;
    note.style.top = `${scrollY + (fitsBelow ? bottom + GAP : top - GAP - note.offsetHeight)}px`;
  });
}

export function enliven() {
  defineInPlace();
  wireHistory();
  const menu = find(document, ".menu");
  addEventListener("click", ({ target }) => menu?.contains(target) || menu?.removeAttribute("open"));
  for (const line of findAll(document, "[data-wheel]")) {
    if (location.protocol.startsWith("http"))
      say(line, `pip install ${new URL(line.dataset.wheel, location.href)}`);
  }
}
