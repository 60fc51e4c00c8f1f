// What every page has, panel or not: terms defined in place, and a way to forget what is kept.
import { find, findAll, make, say } from "./dom.js";
import { forgetAll } from "./kept.js";

const GAP = 8;

function defineInPlace() {
  /** @type {{term: HTMLElement, note: HTMLElement} | undefined} */
  let open;
  const close = () => {
    open?.note.remove();
    open?.term.setAttribute("aria-expanded", "false");
    open = undefined;
  };
  addEventListener("click", (/** @type {Data} */ event) => {
    const term = event.target.closest?.("[data-definition]");
    if (open?.note.contains(event.target) || event.ctrlKey || event.metaKey) return;
    const wasOpen = open?.term === term;
    close();
    if (!term) return;
    event.preventDefault();
    if (wasOpen) return;
    const note = make(
      "span",
      { className: "definition" },
      make("strong", {}, term.dataset.term),
      ` ${term.dataset.definition}`,
    );
    note.setAttribute("role", "status");
    document.body.append(note);
    const { left, bottom, top } = term.getBoundingClientRect();
    const fitsBelow = bottom + GAP + note.offsetHeight < innerHeight || top < note.offsetHeight + GAP;
    note.style.left = `${Math.max(GAP, Math.min(left, document.documentElement.clientWidth - note.offsetWidth - GAP))}px`;
    note.style.top = `${scrollY + (fitsBelow ? bottom + GAP : top - GAP - note.offsetHeight)}px`;
    term.setAttribute("aria-expanded", "true");
    open = { term, note };
  });
  addEventListener("keydown", ({ key }) => key === "Escape" && close());
  addEventListener("resize", close);
}

export function enliven() {
  defineInPlace();
  const menu = find(document, ".menu");
  addEventListener("click", ({ target }) => menu?.contains(target) || menu?.removeAttribute("open"));
  for (const button of findAll(document, "[data-forget]")) {
    const label = button.textContent;
    button.onclick = async () => {
      say(button, (await forgetAll()) ? "Forgotten." : "This browser’s storage did not answer. Try again.");
      button.onblur = () => say(button, label);
    };
  }
  for (const line of findAll(document, "[data-wheel]")) {
    if (location.protocol.startsWith("http"))
      say(line, `pip install ${new URL(line.dataset.wheel, location.href)}`);
  }
}
