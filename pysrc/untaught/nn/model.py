"""What both models share: named weights, and named activations that can be read or replaced."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from types import SimpleNamespace
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from untaught.basics import Array, UntaughtError, quoted
from untaught.nn import ops

Weights: TypeAlias = dict[str, Array]
Cache: TypeAlias = dict[str, Array]
Tap: TypeAlias = Callable[[str, Array], Array]
Hook: TypeAlias = tuple[str, Callable[..., Array | None]]


AnyModel = TypeVar("AnyModel", bound="Model")


class HookPoint(NamedTuple):
    name: str


class Model(ABC):
    cfg: Any
    weights: Weights

    @abstractmethod
    def forward(self, tokens: Array, tap: Tap) -> Array:
        """Logits for a batch. Every named activation passes through `tap` on its way."""

    @abstractmethod
    def backward(self, d_logits: Array, tokens: Array, cache: Cache) -> Weights:
        """The gradient of the loss with respect to every weight."""

    @property
    def parameters(self) -> int:
        return sum(weight.size for weight in self.weights.values())

    def __getattr__(self, name: str) -> Any:
        """`model.W_E` is `model.weights["W_E"]`. A weight that every block has is stacked, layer first."""
        weights = self.__dict__.get("weights", {})
        if name in weights:
            return weights[name]
        layers = [weights[key] for key in weights if key.endswith((f".attn.{name}", f".mlp.{name}"))]
        if not layers:
            raise AttributeError(name)
        stacked = np.stack(layers)
        stacked.flags.writeable = False  # it is a copy, so a change to it would be lost
        return stacked

    def __call__(self, tokens: ArrayLike) -> Array:
        return self.run_with_hooks(tokens)

    def run_with_hooks(self, tokens: ArrayLike, fwd_hooks: Iterable[Hook] = ()) -> Array:
        """Call `fn(activation, hook=...)` at each named point. A returned array replaces the activation."""
        return self._run(tokens, list(fwd_hooks), None)

    def run_with_cache(self, tokens: ArrayLike, fwd_hooks: Iterable[Hook] = ()) -> tuple[Array, Cache]:
        """The logits, and every activation by name."""
        cache: Cache = {}
        return self._run(tokens, list(fwd_hooks), cache), cache

    def gradients(self, tokens: Array, targets: Array) -> tuple[float, Weights]:
        logits, cache = self.run_with_cache(tokens)
        loss, d_logits = ops.cross_entropy(logits, targets)
        return loss, self.backward(d_logits, tokens, cache)

    def _checked(self, tokens: Array) -> Array:
        if tokens.dtype.kind not in "iu" or tokens.ndim > 2 or not tokens.size:
            raise UntaughtError("Give a sequence of token numbers, or a batch; see vocabulary.encode.")
        if tokens.min() < 0 or tokens.max() >= self.cfg.d_vocab:
            raise UntaughtError(f"This model’s tokens are numbered 0 to {self.cfg.d_vocab - 1}.")
        if tokens.shape[1] > self.cfg.n_ctx:
            raise UntaughtError(f"This model reads at most {self.cfg.n_ctx} tokens, not {tokens.shape[1]}.")
        return tokens

    def _run(self, tokens: ArrayLike, hooks: list[Hook], cache: Cache | None) -> Array:
        unused = {name for name, _ in hooks}

        def tap(name: str, activation: Array) -> Array:
            for wanted, fn in hooks:
                if wanted != name:
                    continue
                unused.discard(name)
                # A copy, so that a hook which writes in place cannot reach back into the weights or cache.
                own = activation.copy()
                result = fn(own, hook=HookPoint(name))
                activation = own if result is None else _shaped_like(own, result, name)
            if cache is not None:
                cache[name] = activation
            return activation

        logits = self.forward(self._checked(np.atleast_2d(tokens)), tap)
        if unused:
            raise UntaughtError(f"There is no hook point {quoted(min(unused))}; run_with_cache lists them.")
        return logits


def _shaped_like(activation: Array, replacement: Array, name: str) -> Array:
    if np.shape(replacement) != activation.shape:
        raise UntaughtError(
            f"The hook at {name} returned shape {np.shape(replacement)}, not {activation.shape}."
        )
    return np.asarray(replacement, dtype=activation.dtype)


def with_weights(model: AnyModel, weights: Weights) -> AnyModel:
    """The same model with other weights, such as earlier ones. The original is left alone."""
    twin = copy.copy(model)
    twin.weights = weights
    return twin


def nested(weights: Weights, prefix: str) -> SimpleNamespace:
    """The weights under a dotted name, as attributes."""
    below = {key.removeprefix(f"{prefix}.").split(".")[0] for key in weights if key.startswith(f"{prefix}.")}
    paths = {name: f"{prefix}.{name}" for name in below}
    return SimpleNamespace(
        **{n: weights[p] if p in weights else nested(weights, p) for n, p in paths.items()}
    )


def heads_are_columns(name: str) -> bool:
    return name.endswith(("W_Q", "W_K", "W_V"))


def to_matrix(name: str, weight: Array) -> Array:
    """A weight laid flat: Q, K and V with their heads side by side, O with its heads stacked."""
    return ops.join_heads(weight) if heads_are_columns(name) else ops.rows(weight)


def from_matrix(name: str, matrix: Array, shape: tuple[int, ...]) -> Array:
    return ops.split_heads(matrix, shape[0]) if heads_are_columns(name) else matrix.reshape(shape)
