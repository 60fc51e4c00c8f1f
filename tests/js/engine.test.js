import assert from "node:assert/strict";
import { test } from "node:test";
import { Fault } from "../../site/js/runtime/fault.js";
import { stampOf } from "../../site/js/shell/look.js";
import { RunEngine } from "../../site/js/shell/run-engine.js";
import { View } from "../../site/js/shell/view.js";

const settle = () => new Promise((resume) => setImmediate(resume));
const runAt = (step, more) => ({ step, steps: 10, identity: `at ${step}`, events: [], ...more });

/** An engine whose Python answers only when the test says so. */
async function start() {
  const world = { asked: [], naps: [], hidden: false };
  const python = {
    ready: Promise.resolve(),
    close() {},
    wait: () => new Promise((wake) => world.naps.push(wake)),
    ask: (request) => new Promise((reply) => world.asked.push({ ...request, reply })),
  };
  const surroundings = { start: () => python, isHidden: () => world.hidden, soon: queueMicrotask };
  const engine = new RunEngine({ demo: "any", seconds: 1, run: runAt(0) }, surroundings);
  const answer = async (run = engine.run, each = { payload: 1, ms: 1 }) => {
    await settle();
    assert.equal(world.asked.length, 1, "exactly one request is in flight");
    const { command, args, looks, reply } = world.asked.shift();
    reply({
      identity: run.identity,
      run,
      looks: Object.fromEntries(Object.keys(looks).map((id) => [id, each])),
    });
    await settle();
    return [command, args?.value, ...Object.values(looks).map(({ figure }) => figure ?? "more")]
      .filter(Boolean)
      .join(" ");
  };
  const show = (figure, visible) => {
    const view = Object.assign(new View({ figure }, {}), { visible });
    engine.views.add(view);
    engine.update();
    return view;
  };
  await engine.connect();
  engine.send("open");
  await answer();
  return { engine, world, answer, show };
}

test("commands go first, then figures in view, and last those out of sight", async () => {
  const { engine, world, answer, show } = await start();
  engine.send("step");
  show("unseen", false);
  show("seen", true);
  engine.send("save");
  assert.deepEqual([await answer(), await answer(), await answer()], ["step", "save", "seen"]);
  assert.equal(world.asked.length, 0);
  world.naps.pop()();
  assert.equal(await answer(), "unseen");
});

test("a dear figure waits until it is seen", async () => {
  const { engine, world, answer, show } = await start();
  const view = show("dear", false);
  await settle();
  world.naps.pop()();
  await answer(undefined, { progress: 0.1, ms: 2000 });
  assert.deepEqual([world.asked.length, view.isStale(engine)], [0, true]);
  view.visible = true;
  engine.update();
  assert.deepEqual([await answer(), view.isStale(engine)], ["more", false]);
});

test("a command gets in between the slices of a long figure", async () => {
  const { engine, answer, show } = await start();
  show("long", true);
  await settle();
  engine.send("save");
  assert.equal(await answer(undefined, { progress: 0.1, ms: 100 }), "long");
  assert.deepEqual([await answer(), await answer()], ["save", "more"]);
});

test("a dragged slider sends its first value and its last", async () => {
  const { engine, answer } = await start();
  const outcomes = [1, 2, 3].map((value) => engine.send("change", { value }, "trap"));
  assert.deepEqual([await answer(), await answer()], ["change 1", "change 3"]);
  assert.equal((await outcomes[1]).dropped, true);
});

test("the end of an old run does not stop a new one", async () => {
  const { engine, answer } = await start();
  engine.speed = "max";
  engine.play(true);
  await settle();
  engine.send("restart");
  engine.play(true);
  assert.equal(await answer(runAt(10, { atEnd: true })), "advance");
  assert.equal(await answer(runAt(0)), "restart");
  assert.equal(await answer(runAt(10, { atEnd: true })), "advance");
  assert.deepEqual([engine.playing, engine.state], [false, "done"]);
});

test("a figure's error stays with that figure, and is not asked for again", async () => {
  const { engine, world, answer, show } = await start();
  const view = show("broken", true);
  await answer(undefined, { error: "No.", ms: 1 });
  assert.deepEqual([view.answer.error, engine.state, world.asked.length], ["No.", "ready", 0]);
});

test("a hidden tab obeys commands and does nothing else", async () => {
  const { engine, world, answer, show } = await start();
  world.hidden = true;
  show("seen", true);
  engine.play(true);
  engine.send("save");
  assert.equal(await answer(), "save");
  assert.equal(world.asked.length, 0);
});

test("a fault settles all that was waiting", async () => {
  const { engine } = await start();
  const outcomes = [engine.send("step"), engine.send("save")];
  engine.fail(new Fault("Gone."));
  for (const { error } of await Promise.all(outcomes)) assert.match(error, /not running/);
  assert.equal(engine.state, "error");
});

test("a command whose arguments are still to come keeps its place", async () => {
  const { engine, world, answer } = await start();
  let give;
  engine.send(
    "load",
    new Promise((resolve) => {
      give = resolve;
    }),
  );
  engine.send("step");
  await settle();
  assert.equal(world.asked.length, 0);
  give({ value: "file" });
  assert.deepEqual([await answer(), await answer()], ["load file", "step"]);
});

test("an answer about the past outlasts training and later edits, and no earlier one", () => {
  const edit = (step) => ({ step, text: `${step}:W`, setting: null });
  const stamp = (wish, more) => stampOf(wish, runAt(9, { origin: "a", ...more }));
  const [past, pinned] = [{ at: 5 }, { at: 5, edits: 0 }];
  assert.equal(stamp(past), stamp(past, { identity: "later", events: [edit(6)] }));
  assert.equal(stamp(pinned), stamp(pinned, { events: [edit(5)] }));
  for (const other of [{ events: [edit(5)] }, { events: [edit(4)] }, { origin: "b" }])
    assert.notEqual(stamp(past), stamp(past, other));
  assert.notEqual(stamp({}), stamp({}, { identity: "later" }));
});
