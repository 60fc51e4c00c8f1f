"""One pass over a prompt, a layer at a time, keeping what happens at its last token."""

from collections.abc import Iterable
from functools import cached_property
from typing import Self

import numpy as np

from untaught.basics import Array, Work
from untaught.nn import ops
from untaught.nn.hooks import Cache
from untaught.nn.transformer import Transformer

_KEPT = ("resid_pre", "resid_mid", "resid_post", "mlp_out", "hook_z", "hook_pattern")


class LastToken:
    def __init__(self, model: Transformer, tokens: Iterable[int]) -> None:
        self.model, self._stream, self._layers_done = model, model(np.array([*tokens]), stop_at_layer=0), 0
        self.at = Cache()  # activations, without the axes of the batch and the position

    def finishing(self) -> Work[Self]:
        """Several figures may be at this at once, and share the work."""
        while (layer := self._layers_done) < self.model.cfg.n_layers:
            self._stream, cache = self.model.run_with_cache(
                self._stream,
                names_filter=lambda name: name.endswith(_KEPT),
                start_at_layer=layer,
                stop_at_layer=layer + 1,
            )
            for name, each in cache.items():
                self.at[name] = (each[0, :, -1] if name.endswith("pattern") else each[0, -1]).copy()
            self._layers_done += 1
            yield layer / self.model.cfg.n_layers
        return self

    @cached_property
    def probs(self) -> Array:
        last = self.at[f"blocks.{self.model.cfg.n_layers - 1}.hook_resid_post"]
        return ops.softmax(self.model.read_out(last[None]))[0]
