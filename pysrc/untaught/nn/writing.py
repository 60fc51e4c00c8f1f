"""Guess, pick, add, and guess again: for one text, or for many short ones at once."""

import math
from collections.abc import Iterable, Iterator, Sequence
from numbers import Integral, Real

import numpy as np

from untaught.basics import Array, UntaughtError, quoted
from untaught.nn import ops
from untaught.nn.guessing import in_chunks
from untaught.nn.hooks import Hook, HookTap
from untaught.nn.transformer import Transformer

Tokens = tuple[int, ...]
ANY = slice(0, None)


def drawn(logits: Array, temperature: float, rng: np.random.Generator | None) -> Array:
    """A token for each row: drawn by its odds, or with no temperature or no luck, the top guess."""
    if not temperature or rng is None:
        return logits.argmax(axis=1)
    cooled = (logits - logits.max(axis=1, keepdims=True)) / np.float32(max(temperature, 1e-6))
    chances = ops.softmax(cooled).cumsum(axis=1, dtype=float)
    return (chances > rng.random((len(chances), 1)) * chances[:, -1:]).argmax(axis=1)


def check_luck(temperature: float, seed: int) -> None:
    if not (isinstance(temperature, Real) and 0 <= temperature < math.inf):
        raise UntaughtError(f"temperature must be a number of 0 or more, not {quoted(repr(temperature))}.")
    if not (isinstance(seed, Integral) and seed >= 0):
        raise UntaughtError(f"seed must be a whole number of 0 or more, not {quoted(repr(seed))}.")


class _Remembering(HookTap):
    """It hands attention the keys and values of all the tokens so far, and not just the new ones'."""

    def __init__(self, hooks: Iterable[Hook]) -> None:
        super().__init__(hooks)
        self.past: dict[str, Array] = {}

    def __call__(self, name: str, activation: Array) -> Array:
        activation = super().__call__(name, activation) if self.hooks else activation
        if name.endswith(("hook_k", "hook_v")):
            if name in self.past:
                activation = np.concatenate([self.past[name], activation], 1)
            self.past[name] = activation
        return activation


class Writer:
    """One text. It reads each token once, whether it wrote that or someone else added it to `tokens`."""

    def __init__(
        self, model: Transformer, prompt: Iterable[int], rng: np.random.Generator, temperature: float = 1
    ) -> None:
        self.model, self.rng, self.temperature = model, rng, temperature
        self.tokens = list(map(int, prompt))
        self._memory = _Remembering(())
        self._first = self._read = 0  # of the tokens: the earliest that it remembers, and the first unread

    def _next_logits(self) -> Array:
        model, window = self.model, self.model.cfg.n_ctx
        if len(self.tokens) - self._first > window:  # it starts a new window from the last half
            self._first = self._read = len(self.tokens) - window // 2
        if self._read == self._first:
            self._memory = _Remembering(model.hooks_with())
        unread, position = np.array([self.tokens[self._read :]]), self._read - self._first
        stream = model.forward(unread, self._memory, None, model.cfg.n_layers, first_position=position)
        self._read = len(self.tokens)
        return model.read_out(stream[:, -1])

    def writing(self, most: int, stop: int | None = None, among: slice = ANY) -> Iterator[int]:
        """Until there are `most` tokens in all, or it has written `stop`. It picks `among` some tokens."""
        while len(self.tokens) < most:
            token = among.start + int(drawn(self._next_logits()[:, among], self.temperature, self.rng)[0])
            self.tokens.append(token)
            yield token
            if token == stop:
                return

    def write(self, most: int, stop: int | None = None, among: slice = ANY) -> list[int]:
        """The same at once."""
        return list(self.writing(most, stop, among))


def write_all(
    model: Transformer,
    prompts: Sequence[Tokens],
    most: int,
    stop: int,
    rng: np.random.Generator | None = None,
    hooks: Sequence[Hook] = (),
) -> list[Tokens]:
    """Each prompt with what the model writes after it. Training by marks depends on every bit of this."""
    texts = list(prompts)
    while unfinished := [at for at, text in enumerate(texts) if text[-1] != stop and len(text) < most]:
        rows = {text: row for row, text in enumerate(dict.fromkeys(texts[at] for at in unfinished))}
        logits = _next_logits(model, list(rows), hooks)[[rows[texts[at]] for at in unfinished]]
        for at, token in zip(unfinished, drawn(logits, 1, rng).tolist(), strict=True):
            texts[at] += (token,)
    return texts


def _next_logits(model: Transformer, texts: Sequence[Tokens], hooks: Sequence[Hook]) -> Array:
    lengths, longest, parts = np.array(list(map(len, texts))), max(map(len, texts)), []
    tokens = np.array([text + (0,) * (longest - len(text)) for text in texts])  # nothing looks ahead
    for chunk in in_chunks(*tokens.shape):
        stream = model.run_with_hooks(tokens[chunk], hooks, stop_at_layer=model.cfg.n_layers)
        parts.append(model.read_out(stream[np.arange(len(stream)), lengths[chunk] - 1]))
    return np.concatenate(parts)
