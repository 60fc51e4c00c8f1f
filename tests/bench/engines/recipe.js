// What the rival engines share of untaught.nn.optim.

export const NEWTON_SCHULZ = [3.4445, -4.775, 2.0315];

export function mapValues(object, change) {
  return Object.fromEntries(Object.entries(object).map(([name, value]) => [name, change(value, name)]));
}

/** What multiplies each rule's rate at a step, and Adam's epsilon, with its early bias undone. */
export function factors({ rules, rateScales }, step) {
  const { beta1, beta2 } = rules.W_E;
  const scale = rateScales[step % rateScales.length];
  const second = Math.sqrt(1 - beta2 ** (step + 1));
  return { muon: scale, adam: (scale * second) / (1 - beta1 ** (step + 1)), epsilon: 1e-8 * second };
}
