// One panel or figure, filling the screen and large enough for the back of a room.
import { find, make } from "./dom.js";
import { rewindBy } from "./rewind.js";
import { RunEngine } from "./run-engine.js";

const RUN_KEYS = "Space: train or pause · ← →: rewind · S: one step · R: replay · N: new seed · ";
const WIDEST_LAYOUT = 900; // in its own pixels, before it is magnified

/** @param {RunEngine} engine */
function keysOf(engine) {
  const press = (/** @type {string} */ action) => () => engine.actions[action]?.();
  return {
    " ": press("play"),
    s: press("step"),
    r: press("replay"),
    n: press("start-over"),
    arrowleft: () => rewindBy(engine, -1),
    arrowright: () => rewindBy(engine, 1),
  };
}

/**
 * @param {HTMLElement} element
 * @param {Engine} engine
 */
export function present(element, engine) {
  if (document.querySelector(".presented")) return;
  const [returnTo, scrolled] = [/** @type {HTMLElement} */ (document.activeElement), scrollY];
  const leave = make("button", { type: "button" }, "Leave");
  const session = new AbortController();
  const { signal } = session;
  /** @type {Record<string, (() => void) | undefined>} */
  const keys = { ...(engine instanceof RunEngine && keysOf(engine)), escape: () => session.abort() };
  const hint = `${keys.s ? RUN_KEYS : ""}Esc: leave`;
  const footer = make("p", { className: "keys" }, make("span", {}, hint), leave);

  function fit() {
    const room = innerHeight - footer.offsetHeight - 16;
    const scale = Math.max(Math.min(innerWidth / WIDEST_LAYOUT, room / element.offsetHeight), 1);
    element.style.setProperty("--scale", String(scale));
  }

  element.classList.add("presented");
  element.tabIndex = -1;
  element.focus({ preventScroll: true });
  document.body.classList.add("presenting");
  document.body.append(footer);
  document.documentElement.requestFullscreen?.().catch(() => {});
  const resizing = new ResizeObserver(fit);
  resizing.observe(element);
  addEventListener("resize", fit, { signal });
  addEventListener("fullscreenchange", () => document.fullscreenElement || session.abort(), { signal });
  const onKey = (/** @type {KeyboardEvent} */ event) => {
    const act = keys[event.key.toLowerCase()];
    const isTyping = find(element, ":is(input[type=text], input[type=number], textarea):focus");
    if (!act || event.ctrlKey || event.metaKey || event.altKey || (isTyping && event.key !== "Escape"))
      return;
    event.preventDefault();
    event.stopPropagation();
    act();
  };
  addEventListener("keydown", onKey, { signal, capture: true });
  leave.onclick = () => session.abort();
  signal.onabort = () => {
    resizing.disconnect();
    footer.remove();
    element.classList.remove("presented");
    document.body.classList.remove("presenting");
    if (document.fullscreenElement) document.exitFullscreen();
    scrollTo({ top: scrolled, behavior: "instant" });
    returnTo?.focus({ preventScroll: true });
  };
}
