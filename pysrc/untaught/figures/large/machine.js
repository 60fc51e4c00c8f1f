import { arcs } from "untaught/charts/arcs.js";
import * as d3 from "untaught/charts/d3.js";
import { headGrid } from "untaught/kit/head-grid.js";
import { hotspots } from "untaught/kit/hotspots.js";
import { drawGuesses } from "untaught/kit/pointing.js";
import { chip, wirePrompt } from "untaught/kit/prompting.js";
import { say, tell } from "untaught/shell/dom.js";
import { signed } from "untaught/shell/format.js";
import { isEcho } from "untaught/shell/gestures.js";

const WORD_ROOM = 52;

/**
 * One head's attention: arcs to the tokens that get the most, and the whole prompt shaded.
 * @param {ModelFigure} figure
 * @param {string} name
 * @param {string[]} words
 * @param {number[]} shares
 */
function drawAttention(figure, name, words, shares) {
  const [chart, last] = [figure.part("arcs"), words.length - 1];
  const heaviest = d3.range(last).sort((a, b) => shares[b] - shares[a]);
  const places = [...heaviest.slice(0, chart.clientWidth / WORD_ROOM - 1).sort((a, b) => a - b), last];
  const lanes = [{ name, weights: places.map((at) => shares[at] / 100) }];
  arcs(chart, { words: places.map((at) => words[at]), lanes }, { height: 90 });
  const left = `The arcs show only the last token and the ${places.length - 1} that it looks at most. Here are all ${words.length}:`;
  say(figure.part("left-out"), places.length < words.length ? left : "");
  const chips = words.map((word) => chip(word));
  for (const [at, each] of chips.entries()) each.style.setProperty("--share", `${shares[at]}%`);
  figure.part("tokens").replaceChildren(...chips);
}

/** @param {ModelFigure<Payloads.large.machine>} figure */
export default function machine(figure) {
  const [{ engine }, button] = [figure, figure.part("switch")];
  let [picked, opened] = ["", ""];
  const prompt = wirePrompt(figure);
  const place = hotspots(figure.part("spots"), (name) => {
    picked = name;
    figure.redraw();
  });
  button.onclick = (/** @type {MouseEvent} */ click) => {
    const off = prompt.off();
    picked = opened;
    if (!isEcho(click))
      prompt.switchOff(off.includes(opened) ? off.filter((h) => h !== opened) : [...off, opened]);
  };
  const labelSwitch = () => {
    button.disabled = !engine.isLive || !engine.python;
    say(button, prompt.off().includes(opened) ? "Switch it on" : "Switch it off");
  };
  const draw = (/** @type {Payloads.large.machine} */ { words, target, pushes, attention, off, guesses }) => {
    const options = { description: `Each head’s push on “${target}”`, format: signed(1), crossed: off };
    const cells = headGrid(figure.part("chart"), pushes, options);
    const { name, layer, head, value } =
      cells.find((cell) => cell.name === picked) ?? cells[d3.maxIndex(pushes.flat())];
    opened = name;
    place(
      cells.map((cell) => ({
        ...cell,
        id: cell.name,
        head: cell.name,
        label: `${cell.name}: ${off.includes(cell.name) ? "off" : signed(1)(cell.value)}`,
        pressed: cell.name === name,
      })),
    );
    say(figure.part("target"), `“${target}”`);
    tell(
      figure.part("opened"),
      off.includes(name) ? `${name} is off. It would look here` : `${name} (${signed(1)(value)}) looks here`,
    );
    drawAttention(figure, name, words, attention[layer][head]);
    drawGuesses(figure.part("guess"), guesses);
    labelSwitch();
  };
  figure.watch(draw, { args: prompt.args });
  figure.onChange(labelSwitch);
}
