import assert from "node:assert/strict";
import { afterEach, beforeEach, mock, test } from "node:test";

const settle = () => new Promise((resume) => setImmediate(resume));
const resultFor = ({ args }) => ({ result: { data: args.task ** 2 } });
let workers, scrolled;

class FakeWorker {
  asked = [];
  constructor() {
    workers.push(this);
  }
  postMessage({ request }) {
    if (request) this.asked.push(JSON.parse(request).command);
    const reply = JSON.stringify(request ? resultFor(JSON.parse(request)) : {});
    setImmediate(() => this.onmessage({ data: { reply } }));
  }
  terminate() {
    this.isOver = true;
  }
}

Object.assign(globalThis, {
  Worker: FakeWorker,
  IntersectionObserver: class {
    constructor(tell) {
      scrolled = (isIntersecting) => tell([{ isIntersecting }]);
    }
    observe() {}
  },
  addEventListener() {},
  document: {},
  location: {},
  origin: "",
});
const { readiesWorkers, workThrough } = await import("../../site/js/kit/pool.js");

function figureOn(hardwareConcurrency, deviceMemory) {
  const value = { hardwareConcurrency, deviceMemory };
  Object.defineProperty(globalThis, "navigator", { value, configurable: true });
  const python = {
    asked: [],
    async ask(request) {
      this.asked.push(request.command);
      await settle();
      return resultFor(request);
    },
  };
  const page = { runtime: { worker: "worker.js", files: {} } };
  return { engine: { python, page, isLive: true, frame: { step: 0 } }, placing: {} };
}

async function pass(milliseconds, turns = 100) {
  mock.timers.tick(milliseconds);
  for (let turn = 0; turn < turns; turn++) await settle();
}

beforeEach(() => {
  workers = [];
  mock.timers.enable({ apis: ["setTimeout"] });
});
afterEach(async () => {
  await pass(60_000);
  mock.timers.reset();
  assert.ok(workers.every(({ isOver }) => isOver));
});

for (const [cores, gigabytes, helpers] of [
  [1, 8, 0],
  [2, 8, 1],
  [8, 1, 1],
  [64, 8, 5],
])
  test(`${cores} cores and ${gigabytes} GB get ${helpers} helpers, and the same results`, async () => {
    const tasks = [...Array(20).keys()];
    const { signal } = new AbortController();
    const results = await workThrough(figureOn(cores, gigabytes), tasks, signal, () => {});
    assert.deepEqual(
      results,
      tasks.map((task) => ({ data: task ** 2 })),
    );
    assert.equal(workers.filter(({ asked, isOver }) => asked.length && isOver).length, helpers);
  });

test("scrolling past a job starts nothing; lingering warms each worker, once", async () => {
  const figure = figureOn(2, 8);
  const { asked } = figure.engine.python;
  readiesWorkers(figure);
  scrolled(true);
  scrolled(false);
  await pass(5000);
  assert.deepEqual([asked, workers], [[], []]);
  scrolled(true);
  await pass(1000);
  const warming = [...asked];
  assert.deepEqual([new Set(warming), workers[0].asked], [new Set(["rehearse"]), warming]);
  scrolled(true);
  await pass(1000);
  assert.deepEqual([asked, workers.length], [warming, 1]);
});

for (const sign of ["playing", "isBusy"])
  test(`warming up gives way to the reader once the engine is ${sign}`, async () => {
    const figure = figureOn(1, 8);
    const { asked } = figure.engine.python;
    readiesWorkers(figure);
    scrolled(true);
    await pass(1000, 2);
    figure.engine[sign] = true;
    const before = asked.length;
    await pass(5000);
    assert.deepEqual([before > 0, asked.length, workers], [true, before, []]);
  });
