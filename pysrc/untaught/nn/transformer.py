"""A causal Transformer: at every position, a guess at the next token.

Each position carries one vector, the residual stream. Attention and feed-forward blocks take turns to
read it and add to it. The guess is whichever token's embedding the final vector most resembles.
"""

import math
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np

from untaught.basics import Array
from untaught.nn import ops
from untaught.nn.model import Cache, Model, Tap, Weights, nested


@dataclass(frozen=True)
class TransformerConfig:
    d_vocab: int
    n_ctx: int
    n_layers: int = 2
    n_heads: int = 4
    d_model: int = 64
    embed_std: float = 0.2
    embed_gain: float = 2.5  # applied on the way in only
    query_key_gain: float = 1.0  # shrinks the first Q and K, so that attention starts out even

    @property
    def d_head(self) -> int:
        return self.d_model // self.n_heads

    @property
    def d_mlp(self) -> int:
        return 4 * self.d_model


def sinusoids(positions: int, width: int) -> Array:
    """A fixed signature for each position: sines and cosines of falling frequency, interleaved."""
    angles = np.arange(positions)[:, None] / 10_000 ** (np.arange(0, width, 2) / width)
    return np.stack([np.sin(angles), np.cos(angles)], axis=-1).reshape(positions, width).astype(np.float32)


class Transformer(Model):
    cfg: TransformerConfig

    def __init__(self, cfg: TransformerConfig, rng: np.random.Generator) -> None:
        def noise(std: float, *shape: int) -> Array:
            return rng.normal(0, std, shape).astype(np.float32)

        def norm(name: str) -> Weights:
            return {f"{name}.w": np.ones(width, np.float32), f"{name}.b": np.zeros(width, np.float32)}

        width, std = cfg.d_model, 1 / math.sqrt(cfg.d_model)
        self.cfg = cfg
        self.W_pos = sinusoids(cfg.n_ctx, width)
        self.weights = {"W_E": noise(cfg.embed_std, cfg.d_vocab, width)}
        for block in self._blocks():
            self.weights |= {
                **norm(f"{block}.ln1"),
                f"{block}.attn.W_Q": noise(std * cfg.query_key_gain, cfg.n_heads, width, cfg.d_head),
                f"{block}.attn.W_K": noise(std * cfg.query_key_gain, cfg.n_heads, width, cfg.d_head),
                f"{block}.attn.W_V": noise(std, cfg.n_heads, width, cfg.d_head),
                f"{block}.attn.W_O": noise(std, cfg.n_heads, cfg.d_head, width),
                **norm(f"{block}.ln2"),
                f"{block}.mlp.W_in": noise(std, width, cfg.d_mlp),
                f"{block}.mlp.b_in": np.zeros(cfg.d_mlp, np.float32),
                f"{block}.mlp.W_out": noise(1 / math.sqrt(cfg.d_mlp), cfg.d_mlp, width),
                f"{block}.mlp.b_out": np.zeros(width, np.float32),
            }
        self.weights |= norm("ln_final")

    @property
    def W_U(self) -> Array:
        """The read-out is the embedding table again, turned on its side."""
        return self.weights["W_E"].T

    @property
    def blocks(self) -> list[SimpleNamespace]:
        """`model.blocks[0].attn.W_Q` is `model.weights["blocks.0.attn.W_Q"]`."""
        return [nested(self.weights, block) for block in self._blocks()]

    def _blocks(self) -> list[str]:
        return [f"blocks.{layer}" for layer in range(self.cfg.n_layers)]

    def forward(self, tokens: Array, tap: Tap) -> Array:
        x = tap("hook_embed", (self.weights["W_E"] * self.cfg.embed_gain)[tokens])  # (batch, pos, d_model)
        x = x + self.W_pos[: tokens.shape[1]]
        for block in self._blocks():
            x = tap(f"{block}.hook_resid_pre", x)
            x = x + tap(f"{block}.hook_attn_out", self._attention(block, x, tap))
            x = tap(f"{block}.hook_resid_mid", x)
            x = x + tap(f"{block}.hook_mlp_out", self._feed_forward(block, x, tap))
            x = tap(f"{block}.hook_resid_post", x)
        return ops.linear(self._norm("ln_final", x, tap), self.W_U)  # (batch, pos, vocab)

    def backward(self, d_logits: Array, tokens: Array, cache: Cache) -> Weights:
        blocks = self._blocks()
        grads: Weights = {}
        d_x, d_unembed = ops.linear_backward(d_logits, cache["ln_final.hook_normalized"], self.W_U)
        d_x = self._norm_backward("ln_final", d_x, cache[f"{blocks[-1]}.hook_resid_post"], grads)
        for block in reversed(blocks):
            d_x += self._feed_forward_backward(block, d_x, cache, grads)
            d_x += self._attention_backward(block, d_x, cache, grads)
        grads["W_E"] = (
            ops.lookup_backward(d_x, tokens, self.weights["W_E"]) * self.cfg.embed_gain + d_unembed.T
        )
        return grads

    def read_out(self, residual: Array) -> Array:
        """The logits that a residual stream would give if the model stopped there."""
        return ops.linear(self._norm("ln_final", residual, lambda _, x: x), self.W_U)

    def _norm(self, name: str, x: Array, tap: Tap) -> Array:
        w = self.weights
        return tap(f"{name}.hook_normalized", ops.layer_norm(x, w[f"{name}.w"], w[f"{name}.b"]))

    def _norm_backward(self, name: str, d_out: Array, x: Array, grads: Weights) -> Array:
        d_x, grads[f"{name}.w"], grads[f"{name}.b"] = ops.layer_norm_backward(
            d_out, x, self.weights[f"{name}.w"]
        )
        return d_x

    def _attention(self, block: str, residual: Array, tap: Tap) -> Array:
        w, attn = self.weights, f"{block}.attn"
        x = self._norm(f"{block}.ln1", residual, tap)
        q = tap(f"{attn}.hook_q", ops.project(x, w[f"{attn}.W_Q"]))  # (batch, pos, head, d_head)
        k = tap(f"{attn}.hook_k", ops.project(x, w[f"{attn}.W_K"]))
        v = tap(f"{attn}.hook_v", ops.project(x, w[f"{attn}.W_V"]))
        pattern = tap(f"{attn}.hook_pattern", ops.causal_pattern(q, k))  # (batch, head, query, key)
        z = tap(f"{attn}.hook_z", ops.mix_values(pattern, v))  # (batch, pos, head, d_head)
        return ops.linear(z.reshape(x.shape), ops.rows(w[f"{attn}.W_O"]))

    def _attention_backward(self, block: str, d_out: Array, cache: Cache, grads: Weights) -> Array:
        w, attn = self.weights, f"{block}.attn"
        x = cache[f"{block}.ln1.hook_normalized"]
        q, k, v, pattern, z = (cache[f"{attn}.hook_{name}"] for name in ("q", "k", "v", "pattern", "z"))
        d_z, d_output = ops.linear_backward(d_out, z.reshape(x.shape), ops.rows(w[f"{attn}.W_O"]))
        grads[f"{attn}.W_O"] = d_output.reshape(w[f"{attn}.W_O"].shape)
        d_q, d_k, d_v = ops.attention_backward(d_z.reshape(z.shape), q, k, v, pattern)
        via_q, grads[f"{attn}.W_Q"] = ops.project_backward(d_q, x, w[f"{attn}.W_Q"])
        via_k, grads[f"{attn}.W_K"] = ops.project_backward(d_k, x, w[f"{attn}.W_K"])
        via_v, grads[f"{attn}.W_V"] = ops.project_backward(d_v, x, w[f"{attn}.W_V"])
        return self._norm_backward(
            f"{block}.ln1", via_q + via_k + via_v, cache[f"{block}.hook_resid_pre"], grads
        )

    def _feed_forward(self, block: str, residual: Array, tap: Tap) -> Array:
        w, mlp = self.weights, f"{block}.mlp"
        x = self._norm(f"{block}.ln2", residual, tap)
        pre = tap(f"{mlp}.hook_pre", ops.linear(x, w[f"{mlp}.W_in"], w[f"{mlp}.b_in"]))  # (batch, pos, d_mlp)
        post = tap(f"{mlp}.hook_post", ops.relu(pre))
        return ops.linear(post, w[f"{mlp}.W_out"], w[f"{mlp}.b_out"])

    def _feed_forward_backward(self, block: str, d_out: Array, cache: Cache, grads: Weights) -> Array:
        w, mlp = self.weights, f"{block}.mlp"
        x, post = cache[f"{block}.ln2.hook_normalized"], cache[f"{mlp}.hook_post"]
        d_post, grads[f"{mlp}.W_out"] = ops.linear_backward(d_out, post, w[f"{mlp}.W_out"])
        d_pre = ops.relu_backward(d_post, post)
        d_x, grads[f"{mlp}.W_in"] = ops.linear_backward(d_pre, x, w[f"{mlp}.W_in"])
        grads[f"{mlp}.b_out"], grads[f"{mlp}.b_in"] = ops.bias_backward(d_out), ops.bias_backward(d_pre)
        return self._norm_backward(f"{block}.ln2", d_x, cache[f"{block}.hook_resid_mid"], grads)
