"""Which writes push the caller's logit down directly?"""

import numpy as np

from untaught.basics import Array, Metrics
from untaught.nn import ops
from untaught.nn.transformer import Transformer
from untaught.probes.ablation import head_name
from untaught.probes.behaviour import caller_contrast
from untaught.worlds.calling import CHOICES, CallingGame


def attribute_suppression(model: Transformer, game: CallingGame, rounds: Array) -> Metrics:
    """Split `behaviour`'s caller_logit among everything that writes to the stream. The parts add up to it.

    The stream is a sum of writes and, once the final norm's scale is known, the read-out is linear.
    """
    w, cache = model.weights, model.run_with_cache(rounds[:, :-1])[1]
    direction = caller_contrast(game, rounds) @ w["W_E"][: len(game.players)]  # (round, choice, d_model)
    final = cache[f"blocks.{model.cfg.n_layers - 1}.hook_resid_post"][:, CHOICES]
    reader = direction * w["ln_final.w"] / np.sqrt(final.var(axis=-1, keepdims=True) + ops.NORM_EPSILON)
    reader -= reader.mean(axis=-1, keepdims=True)

    def push(write: Array) -> float:
        return float((write * reader).sum(axis=-1).mean())

    fixed = float((direction @ w["ln_final.b"]).mean())
    parts = {"embedding and bias": push(cache["blocks.0.hook_resid_pre"][:, CHOICES]) + fixed}
    for layer in range(model.cfg.n_layers):
        z = cache[f"blocks.{layer}.attn.hook_z"][:, CHOICES]
        for head, output in enumerate(w[f"blocks.{layer}.attn.W_O"]):
            parts[head_name((layer, head))] = push(ops.linear(z[:, :, head], output))
        parts[f"feed-forward {layer}"] = push(cache[f"blocks.{layer}.hook_mlp_out"][:, CHOICES])
    return parts
