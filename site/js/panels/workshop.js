import { ablation } from "../instruments/ablation.js";
import { heads, lens, walk } from "../instruments/guesses.js";
import { sheet } from "../instruments/sheet.js";
import { estimate, learned, loss, scores } from "../instruments/workshop.js";
import { world } from "../instruments/world.js";
import { start } from "../shell/start.js";

start({ world, estimate, loss, scores, learned, walk, heads, lens, ablation, sheet });
