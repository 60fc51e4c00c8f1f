import { baselines } from "../instruments/curves.js";
import { circle, swap } from "../instruments/game.js";
import { stream, walk } from "../instruments/guesses.js";
import { start } from "../shell/start.js";

start({ circle, baselines, walk, stream, swap });
