"""The same batch again with hooks in place, working out only what comes after the first of them."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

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
    "ln2.hook_normalized": 2,
    "mlp.hook_pre": 2,
    "hook_mlp_out": 3,
    "hook_resid_post": 3,
}


def _place(hook: Hook) -> tuple[int, int]:
    _, layer, point = str(hook[0]).split(".", 2)
    return int(layer), _START.get(point, 0)


@lru_cache(maxsize=4)
def _beginnings(tokens: tuple[tuple[int, ...], ...]) -> Array:
    """For each token a number, which it shares with those that have the same tokens up to themselves."""
    seen: dict[tuple[int, int], int] = {}

    def extend(before: int, token: int) -> int:
        return seen.setdefault((before, token), len(seen))

    return np.array([list(accumulate(row, extend, initial=-1))[1:] for row in tokens])


class Rerun:
    """Its hooks are named in full, lie within the blocks, and treat every sequence alike."""

    def __init__(
        self, model: Transformer, tokens: Array, hooks: Sequence[Hook] = (), also: tuple[str, ...] = ()
    ) -> None:
        def is_kept(name: str) -> bool:
            return name.endswith((*_KEPT, *also))

        self.model, self._beginnings = model, _beginnings(tuple(map(tuple, tokens.tolist())))
        passes = [
            model.run_with_cache(tokens[chunk], hooks, names_filter=is_kept)
            for chunk in in_chunks(*tokens.shape)
        ]
        self.intact = np.concatenate([logits for logits, _ in passes])
        self._caches = [cache for _, cache in passes]

    def kept(self, name: str) -> Array:
        """An activation whose ending was asked for with `also`."""
        return np.concatenate([cache[name] for cache in self._caches])

    def logits(self, hooks: Sequence[Hook] = (), wanted: slice | Array = slice(None)) -> Array:
        """At the `wanted` positions. Any hooks given when it was made must come before these."""
        if not hooks:
            return self.intact[:, wanted]
        model, first, last = self.model, min(map(_place, hooks)), self.model.cfg.n_layers - 1
        # Past the last attention and hook, no position needs another, and equal ones are done once.
        late = tuple(f"blocks.{last}.{point}" for point in ("ln2", "mlp", "hook_mlp_out", "hook_resid_post"))
        owes_block = not model.cfg.attn_only and not any(str(name).startswith(late) for name, _ in hooks)
        streams = [self._resume(cache, Probe(hooks), *first, owes_block) for cache in self._caches]
        beginnings = self._beginnings[:, wanted]
        places = np.arange(self._beginnings.size).reshape(self._beginnings.shape)[:, wanted]
        _, firsts, copies = np.unique(beginnings.ravel(), return_index=True, return_inverse=True)
        distinct, w = ops.rows(np.concatenate(streams)).take(places.take(firsts), axis=0), model.blocks[last]
        parts = (distinct[chunk] for chunk in in_chunks(len(distinct), 1))
        if owes_block:
            parts = (x + feed_forward(norm(x, w.ln2), w.mlp) for x in parts)
        return np.concatenate([model.read_out(x) for x in parts]).take(
            copies.reshape(beginnings.shape), axis=0
        )

    def _resume(self, cache: Cache, probe: Probe, first: int, start: int, stops_short: bool) -> Array:
        """The final stream or, if it `stops_short`, the one that the last feed-forward block reads."""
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
                if stops_short and layer == model.cfg.n_layers - 1:
                    return x
                if start < 3:
                    written = feed_forward(norm(x, w.ln2, tap.within("ln2")), w.mlp, tap.within("mlp"))
                else:
                    post = tap("mlp.hook_post", cache[f"{name}.mlp.hook_post"])
                    written = ops.linear(post, w.mlp.W_out, w.mlp.b_out)
                x = x + tap("hook_mlp_out", written)
            x, start = tap("hook_resid_post", x), 0
        return x
