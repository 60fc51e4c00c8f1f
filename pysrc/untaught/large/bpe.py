"""GPT-2's tokeniser: text is cut into words, each word into bytes, and common neighbours are merged."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from heapq import heappop, heappush

import numpy as np

from untaught.basics import Array

END_OF_TEXT = "<|endoftext|>"
MOST_PIECES = 12  # in a row that end in the middle of a character
_SPACES = "\t\n\v\f\r\x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
# `re` has no Unicode categories, so this runs on a copy in which each character stands for its kind.
_WORD = re.compile(r"'(?:[stmd]|re|ve|ll)| ?[a-z]+| ?0+| ?['?]+|[ \n]+(?![^ \n])|[ \n]+")


def _kind(character: str) -> str:
    if character in " 'stmdrevl":
        return character
    return "\n" if character in _SPACES else {"L": "a", "N": "0"}.get(unicodedata.category(character)[0], "?")


class BytePairs:
    are_words = False

    def __init__(self, spellings: Sequence[bytes], merges: Array) -> None:
        """`merges` has a row for each pair of tokens that can merge, in the order that they do."""
        self.spellings, self.merges = spellings, merges
        self._ids = {spelling: token for token, spelling in enumerate(spellings)}
        self._ranks = {
            pair: rank for rank, pair in enumerate((merges.astype(np.int64) @ [len(self), 1]).tolist())
        }
        self.end = self._ids[END_OF_TEXT.encode()]

    def __len__(self) -> int:
        return len(self.spellings)

    def _merged(self, word: bytes) -> list[int]:
        """The best pair first, and of equals the earliest. A heap keeps a long word from taking for ever."""
        tokens = [self._ids[bytes([byte])] for byte in word]
        after, before = list(range(1, len(word) + 1)), list(range(-1, len(word)))
        waiting: list[tuple[int, int]] = []

        def rank(at: int) -> int | None:
            is_pair = at >= 0 and tokens[at] >= 0 and after[at] < len(word)
            return self._ranks.get(tokens[at] * len(self) + tokens[after[at]]) if is_pair else None

        def offer(at: int) -> None:
            if (found := rank(at)) is not None:
                heappush(waiting, (found, at))

        for at in range(len(word)):
            offer(at)
        while waiting:
            offered, at = heappop(waiting)
            if rank(at) == offered:
                right = after[at]
                tokens[at], tokens[right] = (
                    self._ids[self.spellings[tokens[at]] + self.spellings[tokens[right]]],
                    -1,
                )
                after[at], before[after[right]] = after[right], at
                offer(before[at])
                offer(at)
        return [token for token in tokens if token >= 0]

    def encode(self, text: str, /, *, prepend_bos: bool = False) -> Array:
        tokens = []
        for part in text.split(END_OF_TEXT):
            tokens.append(self.end)
            for word in _WORD.finditer("".join(map(_kind, part))):
                tokens += self._merged(part[word.start() : word.end()].encode(errors="replace"))
        return np.array(tokens if prepend_bos else tokens[1:], int)

    def decode(self, tokens: Iterable[int]) -> list[str]:
        return [self.text([token]) for token in tokens]

    def text(self, tokens: Iterable[int]) -> str:
        return b"".join(self.spellings[token] for token in tokens).decode(errors="replace")

    def is_whole(self, tokens: Iterable[int]) -> bool:
        """Whether they spell whole characters. One character can take up to four tokens."""
        spelt = b"".join(self.spellings[token] for token in tokens)
        return spelt.decode(errors="ignore").encode() == spelt

    def labels(self, tokens: Iterable[int]) -> list[str]:
        left, labels = list(tokens), list[str]()
        while left:
            count = next((count for count in range(1, MOST_PIECES + 1) if self.is_whole(left[:count])), 0)
            text = self.text(left[:count]).replace(END_OF_TEXT, "<end>").replace("\n", "↵").strip() or "␣"
            pieces = [f"{text} {at + 1}/{count}" for at in range(count)]
            labels += pieces if count > 1 else [text] if count else [f"bytes {self.spellings[left[0]].hex()}"]
            del left[: count or 1]
        return labels
