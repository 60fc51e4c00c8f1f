// `<script type="module" src="…/python/setup.js">` loads the site's own PyScript, and gives every
// PyScript tag on the page that has no config of its own NumPy and the `untaught` package.

import { isAppleMobile } from "./device.js";

const at = (/** @type {string} */ path) => new URL(`../${path}`, import.meta.url).href;

export const config = JSON.stringify({
  interpreter: at(isAppleMobile() ? PYSCRIPT.appleInterpreter : PYSCRIPT.interpreter),
  files: Object.fromEntries(PYSCRIPT.archives.map((archive) => [at(archive), PYSCRIPT.into])),
});

const configured = new Set();
for (const script of document.querySelectorAll('script[type="py"], script[type="py-editor"]')) {
  // Editors that share an `env` share one interpreter, and only the first may configure it.
  const interpreter = script.getAttribute("env") ?? script;
  if (!configured.has(interpreter) && !script.hasAttribute("config")) script.setAttribute("config", config);
  configured.add(interpreter);
}

export const loaded = import(at(PYSCRIPT.core));
