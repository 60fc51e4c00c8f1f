import { ablation } from "../instruments/ablation.js";
import { gap, gradient, loss, skills } from "../instruments/curves.js";
import { corpus, formulas, swap } from "../instruments/game.js";
import { heads, lens, walk } from "../instruments/guesses.js";
import { huntInstruments } from "../instruments/hunt.js";
import { sheet } from "../instruments/sheet.js";
import { start } from "../shell/start.js";

start({
  loss,
  gap,
  skills,
  gradient,
  formulas,
  corpus,
  walk,
  heads,
  lens,
  swap,
  ablation,
  sheet,
  ...huntInstruments,
});
