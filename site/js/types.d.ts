/** Plain data from Python. The view or job of the same name in `untaught/browser` says what is in it. */
// biome-ignore lint/suspicious/noExplicitAny: its shape is declared in Python
type Data = any;

/** The state of the run, as `Session.frame` reports it. */
interface Frame {
  run: number;
  revision: number;
  settings: Record<string, number | string>;
  step: number;
  steps: number;
  batch: number;
  unit: string;
  training: boolean;
  replayTo: number;
  atEnd: boolean;
  atLimit: boolean;
  fault: string | null;
  undoable: number;
  metrics: Record<string, number>;
  history: Record<string, number>[];
  changes: { step: number; name: string; value: number }[];
  edits: number[];
}

/** What the builder writes into a demo's page. */
interface Page {
  demo: string;
  title: string;
  root: string;
  seconds: number;
  takesData: boolean;
  settings: Record<string, { label: string; default: number | string; percent: boolean; live: boolean }>;
  frame: Frame;
  runtime: import("./runtime/client.js").Runtime;
  d3: { bundled: string; cdn: string | null; integrity: string };
}

type Engine = import("./shell/engine.js").Engine;

/** Brings one `<figure data-figure="name">` to life. */
type Instrument = (figure: HTMLElement, engine: Engine) => void;

type Canvas = d3.Selection<SVGSVGElement, unknown, null, undefined>;

/** Paths within the site, filled in by the builder. */
declare const PYSCRIPT: { core: string; interpreter: string; archives: string[]; into: string };

declare module "pyodide" {
  export const loadPyodide: (options: object) => Promise<Data>;
}
