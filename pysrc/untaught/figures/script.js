import { say } from "untaught/shell/dom.js";

/** @param {Figure<Payloads.script>} figure */
export default function script(figure) {
  figure.watch(({ script: text }) => say(figure.part("script"), text), { follows: "history" });
}
