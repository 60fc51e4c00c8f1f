/** @param {Figure<Payloads.dice.formulas>} figure */
export default function formulas(figure) {
  const { engine } = figure;
  let checked = "";
  figure.part("check").onclick = () => {
    checked = engine.frame.origin;
    engine.update();
  };
  figure.watch(() => {}, { follows: "run", args: () => ({ check: checked === engine.frame.origin }) });
}
