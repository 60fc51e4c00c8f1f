// The page, with the reader's own changes to its cells, as a Jupyter notebook.
import { find, findAll } from "untaught/shell/dom.js";

/** @param {HTMLElement} main */
export function asNotebook(main) {
  const code = (/** @type {string} */ source) => ({
    cell_type: "code",
    source,
    outputs: [],
    execution_count: null,
  });
  const blocks = findAll(main, "h1, :scope > :is(h2, p, [data-cell], [data-listing])").map((element) => {
    const script = find(element, "script");
    if (element.matches("[data-listing]")) return code(element.textContent);
    const level = { H1: "# ", H2: "## " }[String(element.tagName)] ?? "";
    return script
      ? code(script.code ?? script.textContent)
      : { cell_type: "markdown", source: level + element.textContent };
  });
  const install = code(`%${find(main, "[data-wheel]").textContent} anywidget`);
  const cells = [blocks[0], install, ...blocks.slice(2)].map((cell, index) => ({
    id: `cell-${index}`,
    metadata: {},
    ...cell,
  }));
  const kernelspec = { name: "python3", display_name: "Python 3", language: "python" };
  return new Blob([
    JSON.stringify({ cells, metadata: { kernelspec }, nbformat: 4, nbformat_minor: 5 }, null, 1),
  ]);
}
