"""GPT-2's tokeniser: text is cut into words, each word into bytes, and common neighbours are merged."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from untaught.basics import Array

END_OF_TEXT = "<|endoftext|>"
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
        tokens, never = [self._ids[bytes([byte])] for byte in word], len(self._ranks)
        while len(tokens) > 1:
            ranks = [self._ranks.get(left * len(self) + right, never) for left, right in pairwise(tokens)]
            if min(ranks) == never:
                break
            at = ranks.index(min(ranks))
            tokens[at : at + 2] = [self._ids[self.spellings[tokens[at]] + self.spellings[tokens[at + 1]]]]
        return tokens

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

    def label(self, token: int) -> str:
        return "<end>" if token == self.end else self.text([token]).replace("\n", "↵").strip() or "␣"
