"""A model's guesses about many examples, worked out a few at a time."""

from collections.abc import Iterator, Sequence

import numpy as np

from untaught.basics import Array, Work, finish
from untaught.nn import ops
from untaught.nn.hooks import Cache, Hook, Names
from untaught.nn.transformer import Transformer

TOKENS_AT_ONCE = 400  # small enough for the activations to stay in cache


def in_chunks(count: int, length: int) -> Iterator[slice]:
    size = max(TOKENS_AT_ONCE // length, 1)
    return (slice(start, start + size) for start in range(0, count, size))


def guessing(model: Transformer, examples: Array, hooks: Sequence[Hook] = ()) -> Work[Array]:
    """The model's log-probabilities at every position of some examples but the last."""
    parts = []
    for chunk in in_chunks(*examples.shape):
        parts.append(ops.log_softmax(model.run_with_hooks(examples[chunk, :-1], hooks)))
        yield chunk.start / len(examples)
    return np.concatenate(parts)


def layer_by_layer(
    model: Transformer, stream: Array, hooks: Sequence[Hook] = (), kept: Names = (), start_at_layer: int = 0
) -> Work[tuple[Array, Cache]]:
    """The last residual stream and the `kept` activations, with a pause after each layer of a large model."""
    cache, layers = Cache(), range(start_at_layer, model.cfg.n_layers)
    cache.n_layers = model.cfg.n_layers
    for done, layer in enumerate(layers, 1):
        stream, own = model.run_with_cache(
            stream, hooks, names_filter=kept, start_at_layer=layer, stop_at_layer=layer + 1
        )
        cache.update(own)
        yield done / len(layers)
    return stream, cache


def log_probs(model: Transformer, examples: Array, hooks: Sequence[Hook] = ()) -> Array:
    return finish(guessing(model, examples, hooks))
