// History: the button, the list that it opens, and the warning when work could not be kept.
import { find, findAll, make, part, say } from "../shell/dom.js";
import { promptly, withStore } from "./store.js";
import { announceChange, contentOf, remove, unwritten, versionsOn } from "./versions.js";

const AT_FIRST = 40;
const FORGET = "Delete every run, text and download that Untaught keeps in this browser, from all its pages?";

/** @typedef {import("./versions.js").Version} Version */
/** @typedef {{open: (version: Version, content: Data) => unknown, isOwing?: () => boolean}} Owner */

/** @type {Map<string, Owner>} */
const owners = new Map();

/**
 * Have this page's History list a shelf.
 * @param {string} shelf
 * @param {Owner} owner
 */
export function offerHistory(shelf, owner) {
  owners.set(shelf, owner);
  for (const button of findAll(document, "[data-history]")) button.hidden = false;
}

/**
 * @param {HTMLDialogElement} dialog
 * @param {number} most
 */
async function list(dialog, most = AT_FIRST) {
  const all = (await versionsOn([...owners.keys()])).filter(({ name }) => name);
  const alike = (/** @type {Version} */ { id, link }) =>
    all.filter((each) => each.id === id || (link && each.link === link));
  const versions = all.filter((version) => alike(version)[0] === version);
  const button = (/** @type {string} */ text, /** @type {() => unknown} */ onclick) =>
    make("button", { type: "button", onclick }, text);
  const items = versions.slice(0, most).map((version) => {
    const open = button("Open", async () => {
      const content = await contentOf(version);
      dialog.close();
      owners.get(version.shelf)?.open(version, content);
    });
    const drop = button("Delete", async () => {
      if (!confirm(`Delete this for good?\n${version.name}`)) return;
      await Promise.all(alike(version).map(remove));
      await list(dialog, most);
      part(dialog, "close").focus();
    });
    const when = new Date(version.time).toLocaleString(undefined, {
      dateStyle: "medium",
      timeStyle: "short",
    });
    const note = unwritten.get(version.id)?.hasFailed ? `${when} · only until you leave this page` : when;
    const name = make("span", { dir: "auto", translate: false }, version.name);
    return make("li", {}, make("p", {}, name, make("small", {}, note)), open, drop);
  });
  find(dialog, "ol").replaceChildren(...items);
  say(
    part(dialog, "empty"),
    versions.length ? "" : "Nothing yet. What you train or type on this page will appear here.",
  );
  Object.assign(part(dialog, "older"), {
    hidden: versions.length <= most,
    onclick: () => list(dialog, 4 * most),
  });
}

export function wireHistory() {
  const [dialog, warning] = [find(document, "dialog.history"), find(document, ".unkept")];
  for (const button of findAll(document, "[data-history]")) {
    button.onclick = () => {
      find(dialog, "ol").replaceChildren();
      say(part(dialog, "empty"), "Waiting for this browser’s storage…");
      // A frame may be taller than the screen, so there it opens just above its button.
      if (parent !== window)
        dialog.style.marginBottom = `${Math.max(innerHeight - button.getBoundingClientRect().top, 8)}px`;
      dialog.showModal();
      list(dialog);
    };
  }
  part(dialog, "close").onclick = () => dialog.close();
  dialog.onclick = (/** @type {Event} */ { target }) => target === dialog && dialog.close();

  const unsafe = () => [...unwritten.values()].filter(({ isSafe }) => !isSafe);
  addEventListener("untaught-history", () => {
    const failed = unsafe().filter(({ hasFailed }) => hasFailed);
    warning.hidden = !failed.length;
    find(warning, "button").hidden = failed.every(({ version }) => version.slot);
  });
  addEventListener("beforeunload", (event) => {
    if (unsafe().length || [...owners.values()].some(({ isOwing }) => isOwing?.())) event.preventDefault();
  });

  for (const button of findAll(document, "[data-forget]")) {
    const label = button.textContent;
    button.onclick = async () => {
      if (!confirm(FORGET)) return;
      unwritten.clear();
      const isForgotten = await promptly(withStore((store) => store.clear()));
      announceChange();
      say(button, isForgotten ? "Forgotten." : "This browser’s storage did not answer. Try again.");
      button.onblur = () => say(button, label);
    };
  }
}
