// An embed page's side of the conversation with <untaught-demo>.
import { hashFields } from "./runs.js";

/** @param {unknown} theme */
function useTheme(theme) {
  if (theme === "light" || theme === "dark") document.documentElement.dataset.theme = theme;
  else delete document.documentElement.dataset.theme;
}

export function applyPageOptions() {
  const fields = hashFields();
  useTheme(fields.get("theme"));
  const hidden = ["false", "none", "off", "hidden", "0"].includes(fields.get("controls") ?? "");
  document.documentElement.classList.toggle("no-controls", hidden);
}

/**
 * Report this page's height to its host. Resolves once the panel is near the reader's viewport.
 * @param {HTMLElement} panel
 */
export function nearViewport(panel) {
  return new Promise((resolve) => {
    if (parent === window) return resolve(true);
    // Only the host can see that a frame is nearly in view. A plain iframe waits until it is.
    new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && resolve(true),
    ).observe(panel);
    addEventListener("message", ({ source, data }) => {
      if (source !== parent || data?.untaught !== "host") return;
      useTheme(data.theme);
      if (data.near) resolve(true);
    });
    const report = () => parent.postMessage({ untaught: "panel", height: document.body.offsetHeight }, "*");
    new ResizeObserver(report).observe(document.body);
    report();
  });
}
