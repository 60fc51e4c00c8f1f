// Holds one engine, and times it on request.

let engine;

async function answer({ module, problem, task, milliseconds }) {
  if (module) {
    engine = await (await import(module)).start(JSON.parse(problem));
    return null;
  }
  const times = [];
  let loss;
  const deadline = performance.now() + milliseconds;
  do {
    const start = performance.now();
    loss = await engine[task]();
    times.push(performance.now() - start);
  } while (performance.now() < deadline);
  return { loss, times };
}

self.onmessage = ({ data }) =>
  answer(data).then(
    (result) => postMessage({ result }),
    (error) => postMessage({ error: error.stack }),
  );
