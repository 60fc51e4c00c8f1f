// What the benchmark calls in the page.
import { Python } from "../../site/js/runtime/client.js";

const engines = {};
let python;

function call(worker, message) {
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => (data.error ? reject(new Error(data.error)) : resolve(data.result));
    worker.onerror = (event) => reject(new Error(event.message));
    worker.postMessage(message);
  });
}

async function timed(work) {
  const start = performance.now();
  const result = await work();
  return { result, ms: performance.now() - start };
}

globalThis.bench = {
  engine({ name, ...message }) {
    engines[name] ??= new Worker("worker.js", { type: "module" });
    return call(engines[name], message);
  },
  startStock: (wheel) => timed(() => call(new Worker("stock.js", { type: "module" }), wheel)),
  startOurs: (runtime) =>
    timed(() => {
      python = new Python(runtime, {});
      return python.ready;
    }),
  async ask(request) {
    return { ...(await timed(() => python.ask(request))), memory: python.memory };
  },
};
