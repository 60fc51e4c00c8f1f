"""Worlds that people bring: sentences, or pairs of a good sentence and its bad twin. No rule is known."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import chain, zip_longest
from typing import NamedTuple, TypeAlias

import numpy as np

from untaught.basics import Array, UntaughtError, quoted
from untaught.worlds.vocabulary import BOS, EOS, PAD, Vocabulary

MARKERS = (PAD, BOS, EOS)
PADDING, START, END = range(3)
MOST_HELD_OUT = 1000
Sentence: TypeAlias = tuple[int, ...]  # from START to END

# Punctuation, and scripts written without spaces, count one character to a token.
_ALONE = '.,;:!?"“”„«»()¿¡…。、，！？；：「」।،؟\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff'
_TOKEN = re.compile(rf"[^\s{_ALONE}]+(?:[.,:]\d[^\s{_ALONE}]*)*|\S")


def words_of(line: str) -> list[str]:
    return _TOKEN.findall(unicodedata.normalize("NFC", line.lower()).replace("’", "'"))


def padded(sentences: Sequence[Sentence]) -> Array:
    tokens = np.full((len(sentences), max(map(len, sentences))), PADDING)
    for row, sentence in zip(tokens, sentences, strict=True):
        row[: len(sentence)] = sentence
    return tokens


class Pair(NamedTuple):
    good: Sentence
    bad: Sentence
    group: str


class Split(NamedTuple):
    training: list[Sentence]
    held_out: list[Sentence]
    held_out_pairs: list[Pair]  # the groups take turns, so any first few are a fair sample


class TextWorld:
    def __init__(self, words: Sequence[str], sentences: list[Sentence], pairs: list[Pair]) -> None:
        self.vocabulary = Vocabulary(words)
        self.sentences, self.pairs = sentences, pairs
        self.groups = list(dict.fromkeys(pair.group for pair in pairs))
        self.longest = max(map(len, chain(sentences, (pair.bad for pair in pairs))))

    def read(self, text: str) -> Array:
        """Tokens for the typed beginning of a sentence."""
        words = words_of(text[:5000])
        if len(words) > self.longest - 2:
            raise UntaughtError(
                f"That is too long: the longest sentence in your data has {self.longest - 2} tokens."
            )
        return self.vocabulary.encode([BOS, *words])

    def split(self, rng: np.random.Generator) -> Split:
        """Hold out a fifth, up to 1,000. None of it is trained on, however often the data repeats it."""
        pairs = self._held_out_pairs(rng)
        held_out = [pair.good for pair in pairs]
        if not pairs:
            distinct = list(dict.fromkeys(self.sentences))
            held_out = [
                distinct[i] for i in rng.permutation(len(distinct))[: _fifth(len(distinct), MOST_HELD_OUT)]
            ]
        barred = {*held_out, *(pair.bad for pair in pairs)}
        training = [sentence for sentence in self.sentences if sentence not in barred]
        if not training:
            raise UntaughtError(
                "Nothing is left to train on once some sentences are held out. Add different ones."
            )
        return Split([training[i] for i in rng.permutation(len(training))], held_out, pairs)

    def _held_out_pairs(self, rng: np.random.Generator) -> list[Pair]:
        chosen = []
        for group in self.groups:
            members = list(dict.fromkeys(pair for pair in self.pairs if pair.group == group))
            if len(members) < 2:
                raise UntaughtError(
                    f"The group {quoted(group)} has one pair. It needs one to train on and one to test."
                )
            count = _fifth(len(members), MOST_HELD_OUT // len(self.groups))
            chosen.append([members[i] for i in rng.permutation(len(members))[:count]])
        return [pair for turn in zip_longest(*chosen) for pair in turn if pair is not None]


def _fifth(count: int, most: int) -> int:
    return min(max(count // 5, 1), most)
