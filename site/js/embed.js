// <untaught-demo demo="agreement" trap="0">: a panel in a frame that sizes itself to its content.

const ROOT = new URL(".", /** @type {HTMLScriptElement} */ (document.currentScript).src);
const NOT_SETTINGS =
  /^(demo|id|name|class|style|height|loading|title|lang|dir|role|slot|hidden|tabindex|theme|aria-.*|data-.*|on.*)$/;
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

class UntaughtDemo extends HTMLElement {
  #frame = document.createElement("iframe");
  #near = false;
  #connection = new AbortController();

  connectedCallback() {
    this.#connection = new AbortController();
    const { signal } = this.#connection;
    this.#frame.style.cssText = `display:block;width:100%;border:0;height:${FIRST_HEIGHT}px`;
    this.#frame.allow = "clipboard-write";
    this.style.display ||= "block";
    this.#load();
    (this.shadowRoot ?? this.attachShadow({ mode: "open" })).replaceChildren(this.#frame);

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
      if (records.some(({ target, attributeName }) => target === this && this.#shapesRun(attributeName)))
        this.#load();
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
  }

  /** @param {string | null} attribute */
  #shapesRun(attribute) {
    return attribute === "demo" || !NOT_SETTINGS.test(attribute ?? "");
  }

  get #theme() {
    const told = this.getAttribute("theme")?.toLowerCase();
    return told === "light" || told === "dark" ? told : surroundingTheme(this);
  }

  #load() {
    const demo = this.getAttribute("demo")?.trim().toLowerCase() || "agreement";
    const settings = [...this.attributes].filter(({ name }) => !NOT_SETTINGS.test(name));
    const hash = new URLSearchParams([
      ...settings.map(({ name, value }) => [name, value]),
      ["theme", this.#theme],
    ]);
    this.#frame.title = this.title || `Untaught: the ${demo} experiment`;
    this.#frame.src = `${ROOT}embed/${encodeURIComponent(demo)}/index.html#${hash}`;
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

if (!customElements.get("untaught-demo")) customElements.define("untaught-demo", UntaughtDemo);
