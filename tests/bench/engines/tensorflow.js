// The dice step in TensorFlow.js, on its WebAssembly back end.
import * as tf from "@tensorflow/tfjs";
import { setWasmPaths } from "@tensorflow/tfjs-backend-wasm";
import { factors, mapValues, NEWTON_SCHULZ } from "./recipe.js";

function lossOf(w, { heads, layers, embedGain }, positions, mask, tokens, targets) {
  const [batch, length] = tokens.shape;
  const [vocabulary, width] = w.W_E.shape;
  const oneHot = (indices) => tf.oneHot(indices.flatten(), vocabulary).toFloat();
  const norm = (name, x) => {
    const centred = x.sub(x.mean(-1, true));
    const shrink = centred.square().mean(-1, true).add(1e-5).rsqrt();
    return centred.mul(shrink).mul(w[`${name}.w`]).add(w[`${name}.b`]);
  };
  // This back end has no gradient for `gather`.
  const embedded = oneHot(tokens).matMul(w.W_E.mul(embedGain)).reshape([batch, length, width]);
  let x = embedded.add(positions).reshape([-1, width]);
  for (let layer = 0; layer < layers; layer++) {
    const [block, attn, mlp] = ["", ".attn", ".mlp"].map((part) => `blocks.${layer}${part}`);
    const read = norm(`${block}.ln1`, x);
    const [q, k, v] = ["Q", "K", "V"].map((role) =>
      read.matMul(w[`${attn}.W_${role}`]).reshape([batch, length, heads, -1]).transpose([0, 2, 1, 3]),
    );
    const scores = q.matMul(k, false, true).mul(Math.sqrt(heads / width));
    const z = scores.add(mask).softmax().matMul(v).transpose([0, 2, 1, 3]);
    x = x.add(z.reshape([-1, width]).matMul(w[`${attn}.W_O`]));
    const post = norm(`${block}.ln2`, x).matMul(w[`${mlp}.W_in`]).add(w[`${mlp}.b_in`]).relu();
    x = x.add(post.matMul(w[`${mlp}.W_out`]).add(w[`${mlp}.b_out`]));
  }
  return tf.losses.softmaxCrossEntropy(oneHot(targets), norm("ln_final", x).matMul(w.W_E, false, true));
}

function orthogonalise(matrix) {
  const [a, b, c] = NEWTON_SCHULZ;
  let x = matrix.div(matrix.norm().add(1e-7));
  for (let turn = 0; turn < 5; turn++) {
    const gram = x.matMul(x.transpose());
    x = gram.matMul(gram).mul(c).add(gram.mul(b)).matMul(x).add(x.mul(a));
  }
  return x;
}

/** The change to a weight. The optimiser's memory is updated in place. */
function change({ rate, momentum, beta1, beta2 }, grad, [mean, square], { muon, adam, epsilon }) {
  if (momentum) {
    mean.assign(mean.mul(momentum).add(grad));
    return orthogonalise(grad.add(mean.mul(momentum))).mul(rate * muon);
  }
  mean.assign(mean.mul(beta1).add(grad.mul(1 - beta1)));
  square.assign(square.mul(beta2).add(grad.square().mul(1 - beta2)));
  return mean.div(square.sqrt().add(epsilon)).mul(rate * adam);
}

export async function start(problem) {
  setWasmPaths(new URL(".", location).href);
  if (!(await tf.setBackend("wasm"))) throw new Error("The WebAssembly back end did not start.");
  const positions = tf.tensor(problem.positions);
  const mask = tf.tensor(problem.positions.map((_, i, all) => all.map((_, j) => (j > i ? -1e9 : 0))));
  const batches = problem.batches.map((pair) => pair.map((values) => tf.tensor(values, undefined, "int32")));
  const weights = mapValues(problem.weights, (values, name) => tf.variable(tf.tensor(values), true, name));
  const memory = mapValues(weights, (weight) => [0, 1].map(() => tf.variable(tf.zerosLike(weight), false)));
  let step = 0;

  const differentiate = () =>
    tf.variableGrads(() => lossOf(weights, problem, positions, mask, ...batches[step % batches.length]));

  return {
    gradients: () => tf.tidy(() => differentiate().value.arraySync()),
    step: () =>
      tf.tidy(() => {
        const { value, grads } = differentiate();
        const now = factors(problem, step++);
        for (const [name, weight] of Object.entries(weights)) {
          weight.assign(weight.sub(change(problem.rules[name], grads[name], memory[name], now)));
        }
        return value.arraySync();
      }),
  };
}
