import { gap, loss, skills } from "../instruments/curves.js";
import { swap } from "../instruments/game.js";
import { odds, sweep } from "../instruments/noise.js";
import { start } from "../shell/start.js";

start({ loss, gap, skills, odds, swap, sweep });
