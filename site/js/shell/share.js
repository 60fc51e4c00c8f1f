// The panel's toolbar: links, embed snippets, CSV, the run file, and the Python behind it.
import { find, findAll, make, part, say } from "./dom.js";
import { download, fromBase64, onFile } from "./files.js";
import { openSource } from "./runs.js";

/**
 * @param {Page} page
 * @param {string} link
 * @param {number} height
 */
function snippets({ root, demo, title }, link, height) {
  const element = make("div");
  const attributes = [...new URLSearchParams(link)].map(([name, value]) => ` ${name}="${value}"`).join("");
  const frame = make("iframe", { src: `${root}embed/${demo}/#${link}`, title, width: "100%", height });
  frame.setAttribute("style", "border:0");
  frame.setAttribute("allow", "clipboard-write");
  element.append(make("script", { src: `${root}embed.js`, defer: true }));
  return {
    link: `${root}${demo}/#${link}`,
    element: `${element.innerHTML}\n<untaught-demo demo="${demo}"${attributes}></untaught-demo>`,
    iframe: frame.outerHTML,
  };
}

/**
 * @param {HTMLElement} panel
 * @param {Engine} engine
 */
export function wireSharing(panel, engine) {
  const { demo } = engine.page;
  const [box, kind, report] = ["snippet", "snippet-kind", "shared"].map((name) => part(panel, name));

  /** @param {"link" | "csv" | "save"} command */
  async function ask(command) {
    const { result, error } = await engine.send(command);
    say(report, error ?? "");
    box.hidden = kind.hidden = true;
    return result;
  }

  /** @param {"link" | "element" | "iframe"} what */
  async function copy(what) {
    const link = await ask("link");
    if (!link) return;
    const speed = engine.speed === "normal" ? "" : `&speed=${engine.speed}`;
    box.value = snippets(engine.page, link + speed, panel.offsetHeight + 80)[what];
    box.hidden = false;
    kind.hidden = what === "link";
    try {
      await navigator.clipboard.writeText(box.value);
      say(report, "Copied. It replays this run up to this step.");
    } catch {
      box.select();
      say(report, "This page may not use the clipboard. Copy the selected text yourself.");
    }
  }

  /** @type {Record<string, () => Promise<void>>} */
  const actions = {
    "copy-link": () => copy("link"),
    "copy-embed": () => copy(find(kind, "select").value),
    csv: async () => {
      const text = await ask("csv");
      // The byte-order mark tells spreadsheets that this is UTF-8.
      if (text) download(`${demo}-curves.csv`, new Blob([/[^\0-~]/.test(text) ? "\ufeff" : "", text]));
    },
    save: async () => {
      const content = await ask("save");
      if (content) download(`${demo}-run.npz`, fromBase64(content));
    },
    open: async () => part(panel, "run-file").click(),
  };
  for (const [name, act] of Object.entries(actions)) find(panel, `[data-action="${name}"]`).onclick = act;
  kind.onchange = actions["copy-embed"];
  onFile(
    part(panel, "run-file"),
    (content) => openSource(engine, "load", { content }),
    (message) => say(report, message),
  );
  engine.onChange(() => {
    for (const button of findAll(panel, ".toolbar > button")) button.disabled = Boolean(engine.fault);
  });

  const python = part(panel, "python");
  engine.watch(python, "script", ({ script }) => say(part(python, "script"), script));
}
