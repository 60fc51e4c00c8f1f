"""The baseline: guess each token by counting what followed the last few tokens before."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from untaught.basics import Array


class _Counts:
    def __init__(self, keys: Array) -> None:
        self.keys, self.counts = np.unique(keys, return_counts=True)

    def of(self, keys: Array) -> Array:
        found = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        return np.where(self.keys[found] == keys, self.counts[found], 0)


class NGram:
    """Witten-Bell smoothing: trust a context less the more different tokens have followed it.

    Each sequence starts with a marker that is read but not predicted.
    """

    def __init__(self, sequences: Sequence[Sequence[int]], vocabulary_size: int, order: int = 3) -> None:
        self.size, self.order = vocabulary_size, order
        self.levels = []
        for grams in self._grams(sequences):
            whole = _Counts(grams)
            self.levels.append((whole, _Counts(grams // self.size), _Counts(whole.keys // self.size)))

    def _grams(self, sequences: Sequence[Sequence[int]]) -> list[Array]:
        """For n = 1 to the order, the n tokens that end at each predicted place, packed into one number."""
        tokens = np.fromiter(chain.from_iterable(sequences), np.int64)
        lengths = np.array([len(sequence) for sequence in sequences])
        starts = np.repeat(lengths.cumsum() - lengths, lengths)
        places = np.flatnonzero(np.arange(len(tokens)) > starts)
        grams = [tokens[places]]
        for back in range(1, self.order):
            grams.append(grams[-1] + tokens[np.maximum(places - back, starts[places])] * self.size**back)
        return grams

    def log_probs(self, sequences: Sequence[Sequence[int]]) -> Array:
        """The log-probability of each whole sequence."""
        grams = self._grams(sequences)
        probs = np.full(len(grams[0]), 1 / self.size)
        for keys, (whole, contexts, followers) in zip(grams, self.levels, strict=True):
            doubt = np.maximum(followers.of(keys // self.size), 1)
            probs = (whole.of(keys) + doubt * probs) / (contexts.of(keys // self.size) + doubt)
        scored = np.array([len(sequence) - 1 for sequence in sequences])
        return np.add.reduceat(np.log(probs), scored.cumsum() - scored)

    def loss(self, sequences: Sequence[Sequence[int]]) -> float:
        return float(-self.log_probs(sequences).sum() / sum(len(sequence) - 1 for sequence in sequences))
