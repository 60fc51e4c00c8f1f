"""Between words and the numbers that stand for them."""

from collections.abc import Iterable, Sequence

import numpy as np

from untaught.basics import Array, UntaughtError, quoted

BOS, SEP, EOS, PAD = "<BOS>", "<SEP>", "<EOS>", "<PAD>"


class Vocabulary:
    def __init__(self, words: Iterable[str]) -> None:
        self.words = tuple(words)
        self.ids = {word: index for index, word in enumerate(self.words)}

    def __len__(self) -> int:
        return len(self.words)

    def __getitem__(self, word: str) -> int:
        if word not in self.ids:
            raise UntaughtError(f"{quoted(word)} is an unknown word: it is not in this model’s vocabulary.")
        return self.ids[word]

    def encode(self, words: str | Sequence[str]) -> Array:
        """Tokens for a list of words, or for a string of them with spaces between."""
        return np.array([self[word] for word in (words.split() if isinstance(words, str) else words)], int)

    def decode(self, tokens: Iterable[int]) -> list[str]:
        return [self.words[token] for token in tokens]
