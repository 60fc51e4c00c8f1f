"""Between words and the numbers that stand for them."""

from collections.abc import Iterable, Sequence

import numpy as np

from untaught.basics import Array, UntaughtError, quoted

BOS, SEP, EOS, PAD = "<BOS>", "<SEP>", "<EOS>", "<PAD>"


def visible(word: str) -> str:
    return {" ": "␣", "\n": "↵", "\t": "⇥"}.get(word, word)


class Vocabulary:
    are_words = True

    def __init__(self, words: Iterable[str]) -> None:
        self.words = tuple(words)
        self.ids = {word: index for index, word in enumerate(self.words)}

    def __len__(self) -> int:
        return len(self.words)

    def __getitem__(self, word: str) -> int:
        if word not in self.ids:
            raise UntaughtError(f"{quoted(word)} is an unknown word: it is not in this model’s vocabulary.")
        return self.ids[word]

    def encode(self, words: str | Sequence[str], *, prepend_bos: bool = False) -> Array:
        """Tokens for a list of words, or for a string of them with spaces between."""
        words = words.split() if isinstance(words, str) else list(words)
        if prepend_bos and BOS in self.ids and words[:1] != [BOS]:
            words = [BOS, *words]
        return np.array([self[word] for word in words], int)

    def decode(self, tokens: Iterable[int]) -> list[str]:
        return [self.words[token] for token in tokens]

    def text(self, tokens: Iterable[int]) -> str:
        return " ".join(self.decode(tokens))

    def labels(self, tokens: Iterable[int]) -> list[str]:
        return list(map(visible, self.decode(tokens)))
