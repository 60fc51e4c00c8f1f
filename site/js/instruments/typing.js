import { find, part, say } from "../shell/dom.js";

/**
 * A form whose text the figures are pointed at, once Python has found that the model can read it.
 * @param {HTMLFormElement} form
 * @param {Engine} engine
 * @param {string} [example] read if nothing has been typed
 */
export function wireTyping(form, engine, example = "") {
  const [input, problem] = [find(form, "input"), part(form, "problem")];
  const report = (/** @type {string} */ message) => {
    say(problem, message);
    input.ariaInvalid = String(Boolean(message));
  };
  const submit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    const text = input.value.trim() || example;
    const { error } = await engine.send("try_text", { text });
    report(error ?? "");
    if (!error) engine.point({ text, position: undefined });
  };
  // Not the submit event, which a sandboxed frame never fires.
  part(form, "read").onclick = submit;
  form.onreset = () => report("");
}
