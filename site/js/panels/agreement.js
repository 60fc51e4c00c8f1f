import { accuracy } from "../instruments/accuracy.js";
import { map, seeds } from "../instruments/luck.js";
import { fronted, influence } from "../instruments/seams.js";
import { sentence, worked } from "../instruments/sentence.js";
import { slip } from "../instruments/slip.js";
import { start } from "../shell/start.js";

start({ slip, sentence, accuracy, worked, seeds, map, fronted, influence });
