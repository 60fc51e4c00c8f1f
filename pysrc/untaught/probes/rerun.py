"""The same batch again with hooks in place, working out only what comes after the first of them."""

from collections.abc import Sequence

import numpy as np

from untaught.basics import Array
from untaught.nn import ops
from untaught.nn.hooks import Cache, Hook, Probe
from untaught.nn.transformer import Transformer, attention, feed_forward, norm
from untaught.training.language import in_chunks

_KEPT = ("hook_resid_pre", "attn.hook_z", "hook_resid_mid", "mlp.hook_post")
# For a hook point, the last of those that it does not come before.
_START = {name: index for index, name in enumerate(_KEPT)} | {
    "hook_attn_out": 1,
    "hook_mlp_out": 3,
    "hook_resid_post": 3,
}


def _first(hooks: Sequence[Hook]) -> tuple[int, int]:
    places = [str(name).split(".", 2)[1:] for name, _ in hooks]
    return min(((int(layer), _START.get(point, 0)) for layer, point in places), default=(0, 0))


class Rerun:
    """Its hooks are named in full, lie within the blocks, and treat every sequence alike."""

    def __init__(self, model: Transformer, tokens: Array, hooks: Sequence[Hook] = ()) -> None:
        def is_kept(name: str) -> bool:
            return name.endswith(_KEPT)

        self.model = model
        passes = [
            model.run_with_cache(tokens[chunk], hooks, names_filter=is_kept)
            for chunk in in_chunks(*tokens.shape)
        ]
        self.intact = np.concatenate([logits for logits, _ in passes])
        self._caches = [cache for _, cache in passes]

    def logits(self, hooks: Sequence[Hook] = (), wanted: slice | Array = slice(None)) -> Array:
        """At the `wanted` positions. Any hooks given when it was made must come before these."""
        if not hooks:
            return self.intact[:, wanted]
        first = _first(hooks)
        return np.concatenate([self._resume(cache, Probe(hooks), *first, wanted) for cache in self._caches])

    def _resume(self, cache: Cache, probe: Probe, first: int, start: int, wanted: slice | Array) -> Array:
        model, attn_only = self.model, self.model.cfg.attn_only
        start = min(start, 1) if attn_only else start
        x = cache[f"blocks.{first}.{'hook_resid_pre' if start < 2 else 'hook_resid_mid'}"]
        for layer in range(first, model.cfg.n_layers):
            name, w = f"blocks.{layer}", model.blocks[layer]
            tap = probe.within(name)
            if start == 0:
                x = tap("hook_resid_pre", x)
                x = x + tap(
                    "hook_attn_out", attention(norm(x, w.ln1, tap.within("ln1")), w.attn, tap.within("attn"))
                )
            elif start == 1:
                z = tap("attn.hook_z", cache[f"{name}.attn.hook_z"])
                x = x + tap("hook_attn_out", ops.all_heads(z, w.attn.W_O))
            if not attn_only:
                x = tap("hook_resid_mid", x) if start < 3 else x
                # Past the last attention, no position needs another. Later hooks do need them all.
                if layer == model.cfg.n_layers - 1 and not probe.unused:
                    x = np.ascontiguousarray(x[:, wanted])
                    return model.read_out(x + feed_forward(norm(x, w.ln2), w.mlp))
                if start < 3:
                    written = feed_forward(norm(x, w.ln2, tap.within("ln2")), w.mlp, tap.within("mlp"))
                else:
                    post = tap("mlp.hook_post", cache[f"{name}.mlp.hook_post"])
                    written = ops.linear(post, w.mlp.W_out, w.mlp.b_out)
                x = x + tap("hook_mlp_out", written)
            x, start = tap("hook_resid_post", x), 0
        return model.read_out(np.ascontiguousarray(x[:, wanted]))
