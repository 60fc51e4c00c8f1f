// The dice step in jax-js, each variant compiled whole by `jit`.
import { blockUntilReady, defaultDevice, init, jit, nn, numpy as np, tree, valueAndGrad } from "@jax-js/jax";
import { factors, mapValues, NEWTON_SCHULZ } from "./recipe.js";

function lossOf(w, { heads, layers, embedGain }, positions, tokens, targets) {
  const [batch, length] = tokens.shape;
  const [vocabulary, width] = w.W_E.shape;
  const norm = (name, x) => nn.standardize(x, -1, { epsilon: 1e-5 }).mul(w[`${name}.w`]).add(w[`${name}.b`]);
  const embedded = np.matmul(nn.oneHot(tokens, vocabulary), w.W_E.ref.mul(embedGain));
  let x = embedded.add(positions).reshape([-1, width]);
  for (let layer = 0; layer < layers; layer++) {
    const [block, attn, mlp] = ["", ".attn", ".mlp"].map((part) => `blocks.${layer}${part}`);
    const read = norm(`${block}.ln1`, x.ref);
    const [q, k, v] = ["Q", "K", "V"].map((role) =>
      np.matmul(read.ref, w[`${attn}.W_${role}`]).reshape([batch, length, heads, -1]),
    );
    read.dispose();
    const z = nn.dotProductAttention(q, k, v, { isCausal: true });
    x = x.add(np.matmul(z.reshape([-1, width]), w[`${attn}.W_O`]));
    const post = nn.relu(np.matmul(norm(`${block}.ln2`, x.ref), w[`${mlp}.W_in`]).add(w[`${mlp}.b_in`]));
    x = x.add(np.matmul(post, w[`${mlp}.W_out`]).add(w[`${mlp}.b_out`]));
  }
  const logProbs = nn.logSoftmax(np.matmul(norm("ln_final", x), w.W_E.transpose()), -1);
  const wanted = nn.oneHot(targets.reshape([-1]), vocabulary);
  return logProbs.mul(wanted).sum(-1).mean().neg();
}

function orthogonalise(matrix) {
  const [a, b, c] = NEWTON_SCHULZ;
  let x = matrix.ref.div(np.sqrt(np.square(matrix).sum()).add(1e-7));
  for (let turn = 0; turn < 5; turn++) {
    const gram = np.matmul(x.ref, x.ref.transpose());
    const polynomial = np.matmul(gram.ref, gram.ref).mul(c).add(gram.mul(b));
    x = np.matmul(polynomial, x.ref).add(x.mul(a));
  }
  return x;
}

/** The change to a weight, before its rate, and the optimiser's new memory. */
function direction({ momentum, beta1, beta2 }, grad, memory, epsilon) {
  if (momentum) {
    const moving = memory[0].mul(momentum).add(grad.ref);
    return [orthogonalise(grad.add(moving.ref.mul(momentum))), [moving]];
  }
  const mean = memory[0].mul(beta1).add(grad.ref.mul(1 - beta1));
  const square = memory[1].mul(beta2).add(np.square(grad).mul(1 - beta2));
  return [mean.ref.div(np.sqrt(square.ref).add(epsilon.ref)), [mean, square]];
}

export async function start(problem) {
  await init("wasm");
  defaultDevice("wasm");
  const array = (values) => np.array(values, { dtype: np.float32 });
  const positions = array(problem.positions);
  const batches = problem.batches.map((pair) => pair.map((values) => np.array(values, { dtype: np.int32 })));
  let weights = mapValues(problem.weights, array);
  let memory = mapValues(weights, (weight, name) =>
    Array.from({ length: problem.rules[name].momentum ? 1 : 2 }, () => np.zeros(weight.shape)),
  );
  let step = 0;

  const differentiate = valueAndGrad((w, inputs) => lossOf(w, problem, ...inputs));
  const gradients = jit(differentiate);
  const train = jit((w, old, inputs, { muon, adam, epsilon }) => {
    const [loss, grads] = differentiate(tree.ref(w), inputs);
    const kept = {};
    const moved = mapValues(w, (weight, name) => {
      const rule = problem.rules[name];
      const [change, remembered] = direction(rule, grads[name], old[name], epsilon);
      kept[name] = remembered;
      return weight.sub(change.mul((rule.momentum ? muon : adam).ref.mul(rule.rate)));
    });
    return [loss, moved, kept];
  });
  const inputs = () => tree.ref([positions, ...batches[step % batches.length]]);

  return {
    async gradients() {
      const [loss, grads] = await blockUntilReady(gradients(tree.ref(weights), inputs()));
      tree.dispose(grads);
      return loss.item();
    },
    async step() {
      let loss;
      [loss, weights, memory] = await blockUntilReady(
        train(weights, memory, inputs(), mapValues(factors(problem, step), array)),
      );
      step++;
      return loss.item();
    },
  };
}
