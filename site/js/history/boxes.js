// The versions of a sentence or a prompt that is typed into a figure.
import { find, reveal } from "../shell/dom.js";
import { offerHistory } from "./dialog.js";
import { opening, Typed } from "./typed.js";

/**
 * @param {ModelFigure} figure
 * @param {HTMLInputElement} box
 * @param {(text: string) => unknown} use puts a version to use
 * @returns {Typed | undefined} nothing where there is no History, as in a notebook
 */
export function keepBox({ element, engine }, box, use) {
  if (!find(document, "[data-history]")) return undefined;
  const shelf = `box ${engine.page.demo} ${element.id || element.dataset.figure}`;
  const typed = new Typed(shelf, "", box, true);
  box.addEventListener("input", () =>
    typed.write(box.value, { name: box.value.trim() && `${box.ariaLabel}: ${opening(box.value)}` }),
  );
  offerHistory(shelf, {
    open(version, text) {
      box.value = text;
      typed.carryOn(version);
      use(text);
      reveal(element);
    },
  });
  return typed;
}
