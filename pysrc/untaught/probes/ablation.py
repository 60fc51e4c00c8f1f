"""What is lost when attention heads are switched off?"""

from collections.abc import Iterable, Iterator
from itertools import combinations, product
from typing import Any, TypeAlias

import numpy as np

from untaught.basics import Array, Metrics, UntaughtError
from untaught.nn import ops
from untaught.nn.model import Cache, Hook
from untaught.nn.transformer import Transformer
from untaught.probes.behaviour import behaviour
from untaught.worlds.calling import CallingGame

Part: TypeAlias = tuple[int, int]  # a layer, and a head or neuron in it


def all_heads(model: Transformer) -> list[Part]:
    return list(product(range(model.cfg.n_layers), range(model.cfg.n_heads)))


def head_name(head: Part) -> str:
    return f"L{head[0]}H{head[1]}"


def mean_activations(model: Transformer, rounds: Array) -> Cache:
    """Each activation averaged over rounds, position by position: what is left without the names."""
    return {name: values.mean(axis=0) for name, values in model.run_with_cache(rounds[:, :-1])[1].items()}


def silence(point: str, parts: Iterable[Part], means: Cache | None) -> list[Hook]:
    """Hooks that replace parts of an activation, (batch, pos, part, …), with zero or with their means."""
    chosen: dict[str, list[int]] = {}
    for layer, index in parts:
        chosen.setdefault(f"blocks.{layer}.{point}", []).append(index)

    def replace(activation: Array, hook: Any) -> None:
        indices, count = chosen[hook.name], activation.shape[2]
        if not 0 <= min(indices) <= max(indices) < count:
            raise UntaughtError(f"The parts of {hook.name} are numbered 0 to {count - 1}.")
        activation[:, :, indices] = 0 if means is None else means[hook.name][: activation.shape[1], indices]

    return [(name, replace) for name in chosen]


def ablate_heads(heads: Iterable[Part], means: Cache | None = None) -> list[Hook]:
    """Hooks that silence (layer, head) pairs: to zero, or to `mean_activations` if given."""
    return silence("attn.hook_z", heads, means)


def head_subsets(
    model: Transformer, game: CallingGame, rounds: Array, means: Cache | None = None
) -> Iterator[tuple[tuple[Part, ...], Metrics]]:
    """Every set of heads, smallest first, with the `behaviour` that is left when it is removed."""
    heads = all_heads(model)
    for size in range(len(heads) + 1):
        for removed in combinations(heads, size):
            yield removed, behaviour(model, game, rounds, ablate_heads(removed, means))


def guesses_without_each_head(model: Transformer, tokens: Array) -> Array:
    """Probabilities (head, position, token) along one sequence, with one head at a time zeroed."""
    return ops.softmax(
        np.stack([model.run_with_hooks(tokens, ablate_heads([head]))[0] for head in all_heads(model)])
    )
