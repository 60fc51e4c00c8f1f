// An embed page's side of the conversation with its host, and with other frames that share its run.
import { hashFields } from "./address.js";
import { find, findAll, say } from "./dom.js";

const [SHOWN, HIDDEN] = [
  ["true", "on", "shown", "1", ""],
  ["false", "none", "off", "hidden", "0"],
];
const LOOK_AGAIN_MS = 100;

const option = (/** @type {string} */ name) => hashFields().get(name)?.trim().toLowerCase();

/** @param {unknown} theme */
function useTheme(theme) {
  if (theme === "light" || theme === "dark") document.documentElement.dataset.theme = theme;
  else delete document.documentElement.dataset.theme;
}

export function applyPageOptions() {
  useTheme(option("theme"));
  document.documentElement.classList.toggle("no-controls", HIDDEN.includes(option("controls") ?? ""));
}

export function complaintsAboutOptions() {
  const [theme, controls] = [option("theme"), option("controls")];
  const complaints = [];
  if (theme && !["light", "dark", "auto"].includes(theme))
    complaints.push(`theme must be light or dark, not “${theme}”.`);
  if (controls && ![...SHOWN, ...HIDDEN].includes(controls))
    complaints.push(`controls must be true or false, not “${controls}”.`);
  return complaints.join(" ");
}

/** @param {Element} figure */
const placingOf = (figure) => JSON.parse(find(figure, ":scope > script[data-placing]").textContent);

/** @param {string} [text] */
function parsed(text) {
  try {
    return JSON.parse(text ?? "");
  } catch {
    return undefined;
  }
}

/** Leave the whole panel with its article's figures, the panel alone, or one figure with a strip of controls. */
export function chooseFigures() {
  const name = hashFields().get("figure");
  const [panel, strip, rest] = ["#panel", "template[data-strip]", ".instruments"].map((each) =>
    find(document, each),
  );
  if (!strip || !name) return;
  const spares = findAll(document, "template[data-spare]").map((each) => each.content.firstElementChild);
  const candidates = [...findAll(document, "[data-drawing]"), ...spares];
  const named = candidates.filter((each) => each.dataset.figure === name);
  const [given, link, step] = ["args", "of-run", "at-step"].map((key) => hashFields().get(key) ?? undefined);
  const at = step && step !== "now" ? Number(step) : undefined;
  const args = parsed(given);
  // The article may place this figure several times. The most like it lends its title and its stored answer.
  const likeness = (/** @type {Element} */ each) => {
    const placed = placingOf(each);
    const hasArgs = JSON.stringify(placed.args ?? {}) === JSON.stringify(args ?? {});
    const signs = [
      placed.link === link,
      step && placed.at === at,
      hasArgs,
      step === "now" && !each.closest("#panel"),
    ];
    return signs
      .map(Boolean)
      .map(Number)
      .reduce((sum, sign) => 2 * sum + sign);
  };
  const [figure] = named.toSorted((a, b) => likeness(b) - likeness(a));
  rest?.remove();
  if (name === "panel") return;
  const alone = strip.content.firstElementChild;
  panel.replaceWith(alone);
  if (!figure) {
    const known = [...new Set(["panel", ...candidates.map((each) => each.dataset.figure)])].sort().join(", ");
    return say(find(alone, ".failure"), `There is no figure “${name}” here. There are: ${known}.`);
  }
  find(figure, ":scope > figcaption")?.remove();
  figure.classList.add("figure");
  alone.prepend(figure);
  const placed = placingOf(figure);
  const wanted = { args: args ?? placed.args, link, at: step ? at : placed.at };
  const isSameMoment = placed.link === link && placed.at === wanted.at;
  const title = find(figure, ".figure-title");
  if (!isSameMoment && title && (placed.link ?? placed.at) !== undefined)
    title.textContent = placed.title ?? title.textContent;
  const options = { ...placed.options, ...(!isSameMoment && { label: undefined }) };
  find(figure, ":scope > script[data-placing]").textContent = JSON.stringify({
    ...placed,
    ...wanted,
    options,
    ...(!isSameMoment && { shipped: undefined }),
  });
  // Its strip would train a run that it does not show.
  find(alone, ".strip").classList.toggle("unneeded", link !== undefined);
  if (given && !args)
    say(find(alone, ":scope > .failure"), `args must be JSON, such as {"skill": "copy"}, not “${given}”.`);
}

/**
 * The run that another frame of the same post holds, if this frame is to share it.
 * @returns {Promise<Data> | undefined}
 */
export function sharedRun() {
  const name = hashFields().get("run");
  if (!name || hashFields().has("lead") || parent === window) return undefined;
  const look = () => {
    for (let index = 0; index < parent.length; index++) {
      try {
        const offered = /** @type {Data} */ (parent[index]).untaughtRun;
        if (offered?.name === name) return offered.runs;
      } catch {} // someone else's frame
    }
  };
  return (async () => {
    while (!look()) await new Promise((resolve) => setTimeout(resolve, LOOK_AGAIN_MS));
    return look();
  })();
}

/** @param {{engine: Engine}} runs */
export function offerRun(runs) {
  Object.assign(window, { untaughtRun: { name: hashFields().get("run"), runs } });
}

/**
 * Report this page's height to its host. Resolves once it is near the reader's viewport.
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
