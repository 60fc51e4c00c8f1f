// <untaught-demo demo="…">: a panel. <untaught-figure demo="…" name="…" run="…">: one figure. Each is a frame
// that sizes itself to its content. Elements with the same `run` share the model of the first of them.

const ROOT = new URL(".", /** @type {HTMLScriptElement} */ (document.currentScript).src);
/** @type {Map<string, string>} where each article is. A post may load this script from several sites. */
const homes = /** @type {Data} */ (globalThis).untaughtHomes ?? new Map();
for (const name of BUILT) if (!homes.has(name)) homes.set(name, ROOT.href);
Object.assign(globalThis, { untaughtHomes: homes });
dispatchEvent(new Event("untaught-homes"));

const NOT_SETTINGS =
  /^(demo|id|name|run|class|style|width|height|loading|title|lang|dir|role|slot|hidden|tabindex|theme|caption|aria-.*|data-.*|on.*)$/;
const OWN_TO_A_FRAME = ["controls", "args", "of-run", "at-step"];
const FIRST_HEIGHT = 680;
const MOST_HEIGHT = 40_000;
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
// One canvas will do, though every transition on the host page has the theme measured again.
const pixel = /** @type {CanvasRenderingContext2D} */ (
  document.createElement("canvas").getContext("2d", { willReadFrequently: true })
);

/**
 * A page that paints its own background has chosen a theme. Otherwise the reader’s preference decides.
 * @param {Element} element
 */
function surroundingTheme(element) {
  const measure = (/** @type {string} */ colour) => {
    pixel.clearRect(0, 0, 1, 1);
    pixel.fillStyle = colour;
    pixel.fillRect(0, 0, 1, 1);
    const [red, green, blue, alpha] = pixel.getImageData(0, 0, 1, 1).data;
    return { dark: 0.3 * red + 0.6 * green + 0.1 * blue < 128, solid: alpha > 127 };
  };
  for (let /** @type {Element | null} */ at = element; at; at = at.parentElement) {
    const { dark, solid } = measure(getComputedStyle(at).backgroundColor);
    if (solid) return dark ? "dark" : "light";
  }
  return prefersDark.matches ? "dark" : "light";
}

/**
 * A bad address is passed on as it is, for its frame to complain of.
 * @param {string} address
 */
function absolute(address) {
  try {
    return new URL(address, document.baseURI).href;
  } catch {
    return address;
  }
}

/** @type {Set<Embed>} */
const connected = new Set();

class Embed extends HTMLElement {
  #frame = document.createElement("iframe");
  #caption = document.createElement("div");
  #problem = document.createElement("p");
  #near = false;
  #connection = new AbortController();

  connectedCallback() {
    this.#connection = new AbortController();
    const { signal } = this.#connection;
    this.#frame.style.cssText = `display:block;width:100%;border:0;height:${FIRST_HEIGHT}px`;
    this.#frame.allow = "clipboard-write; fullscreen";
    this.#problem.setAttribute("role", "alert");
    this.#display();
    connected.add(this);
    // Once the page is parsed, so that it is known which elements share a run.
    if (document.readyState !== "loading" || !this.#run) queueMicrotask(() => this.#loadAll());
    else addEventListener("DOMContentLoaded", () => this.#loadAll(), { signal });

    addEventListener("untaught-homes", () => this.#load(), { signal });
    addEventListener("message", (event) => this.#hear(event), { signal });
    prefersDark.addEventListener("change", () => this.#tell(), { signal });
    const nearness = new IntersectionObserver(
      (entries) => {
        this.#near ||= entries.some((entry) => entry.isIntersecting);
        this.#tell();
      },
      { rootMargin: "400px" },
    );
    nearness.observe(this);
    // Theme switches on blogs work by changing an attribute of <html> or <body>.
    const changes = new MutationObserver((records) => {
      if (records.some(({ attributeName }) => attributeName === "hidden")) this.#display();
      if (records.some(({ target }) => target === this)) this.#loadAll();
      this.#tell();
    });
    for (const watched of [this, document.documentElement, document.body])
      changes.observe(watched, { attributes: true });
    document.addEventListener("transitionend", () => this.#tell(), { signal });
    signal.onabort = () => {
      nearness.disconnect();
      changes.disconnect();
    };
  }

  disconnectedCallback() {
    this.#connection.abort();
    connected.delete(this);
    this.#frame.remove();
    this.#loaded = "";
    this.#loadAll();
  }

  /** A style of its own would beat the browser's rule for `hidden`. */
  #display() {
    if (!this.hidden) this.style.display ||= "block";
    else if (this.style.display === "block") this.style.display = "";
  }

  get #run() {
    return this.getAttribute("run") ?? "";
  }

  get #theme() {
    const told = this.getAttribute("theme")?.toLowerCase();
    return told === "light" || told === "dark" ? told : surroundingTheme(this);
  }

  get #group() {
    return [...connected].filter((each) => each === this || (this.#run && each.#run === this.#run));
  }

  get #settings() {
    return [...this.attributes]
      .filter(({ name }) => !NOT_SETTINGS.test(name))
      .map(({ name, value }) => [name, name === "src" ? absolute(value) : value]);
  }

  #loadAll() {
    for (const each of connected) each.#load();
  }

  #loaded = "";
  #serial = Math.random().toString(36).slice(2);

  #load() {
    if (this.#run && document.readyState === "loading") return;
    const [leader] = this.#group;
    const demo =
      (
        this.getAttribute("demo") ??
        this.#group.find((each) => each.hasAttribute("demo"))?.getAttribute("demo")
      )?.trim() || BUILT[0];
    const ofRun = this.#group
      .flatMap((each) => each.#settings)
      .filter(([name]) => !OWN_TO_A_FRAME.includes(name));
    const fields = new Map(
      /** @type {[string, string][]} */ ([
        ...ofRun,
        ...this.#settings.filter(([name]) => OWN_TO_A_FRAME.includes(name)),
      ]),
    );
    if (this.localName === "untaught-figure")
      fields.set("figure", this.getAttribute("name")?.trim() || "panel");
    // A new leader, or new settings, is a new run, which the others have to find afresh.
    if (this.#run)
      fields.set(
        "run",
        `${this.#run} ${leader.#serial} ${new URLSearchParams([...new Map(/** @type {[string, string][]} */ (ofRun))])}`,
      );
    if (this.#run && leader === this) fields.set("lead", "1");
    const built = [...homes.keys()].find((name) => name.toLowerCase() === demo.toLowerCase());
    const wanted = JSON.stringify([demo, built, ...fields, this.getAttribute("caption")]);
    if (wanted === this.#loaded) return;
    this.#loaded = wanted;

    const told = this.getAttribute("theme")?.toLowerCase();
    fields.set("theme", told && told !== "auto" ? told : this.#theme);
    this.#frame.remove();
    this.#frame.title = this.title || `Untaught: ${fields.get("figure") ?? "the experiment"}, ${demo}`;
    this.#frame.src = `${homes.get(built ?? "")}embed/${built}/index.html#${new URLSearchParams([...fields])}`;
    this.#problem.textContent = built
      ? ""
      : `Untaught: “${demo}” is not among the demos built. They are: ${[...homes.keys()].join(", ")}.`;
    this.#caption.textContent = this.getAttribute("caption");
    // In the page's own tree, since frames can find each other only there. The author's caption follows.
    this.prepend(
      ...(built ? [this.#frame] : []),
      ...[this.#problem, this.#caption].filter((each) => each.textContent),
    );
    for (const each of [this.#problem, this.#caption]) if (!each.textContent) each.remove();
  }

  #tell() {
    this.#frame.contentWindow?.postMessage({ untaught: "host", theme: this.#theme, near: this.#near }, "*");
  }

  /** @param {MessageEvent} event */
  #hear({ source, data }) {
    if (source !== this.#frame.contentWindow || data?.untaught !== "panel" || !(data.height > 0)) return;
    this.#frame.style.height = `${Math.min(Math.ceil(data.height), MOST_HEIGHT)}px`;
    this.#tell();
  }
}

/** A panel's own content is a fallback for readers without scripts, so it goes; a figure's is its caption. */
class Demo extends Embed {
  connectedCallback() {
    const shadow = this.shadowRoot ?? this.attachShadow({ mode: "open", slotAssignment: "manual" });
    const slot = document.createElement("slot");
    shadow.replaceChildren(slot);
    new MutationObserver(() =>
      slot.assign(...this.querySelectorAll(":scope > iframe, :scope > [role=alert]")),
    ).observe(this, { childList: true });
    super.connectedCallback();
  }
}

if (!customElements.get("untaught-demo")) customElements.define("untaught-demo", Demo);
if (!customElements.get("untaught-figure")) customElements.define("untaught-figure", class extends Embed {});
