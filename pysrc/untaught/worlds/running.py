"""Running text: one stream of letters, with its case and its line breaks."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from untaught.basics import Array, UntaughtError, quoted
from untaught.worlds.language import MARKERS, LanguageWorld, plainly
from untaught.worlds.tokens import clusters_in
from untaught.worlds.vocabulary import Vocabulary

WINDOW = 64  # letters that the model reads at once
MOST_LETTERS, FEWEST_CHARACTERS = 3_000, 20 * (WINDOW + 1)
RARE_LETTER = "\ufffd"
COPY = 20  # letters in a row, for a stretch to count as copied
_AT_ONCE = 500_000  # characters


class Letters(Vocabulary):
    def __init__(self, letters: Sequence[str]) -> None:
        super().__init__([*MARKERS, *letters])
        longer = sorted((each for each in letters if len(each) > 1), key=len, reverse=True)
        self._letter = re.compile("|".join([*map(re.escape, longer), "."]), re.DOTALL)
        self.has_clusters = bool(longer)

    def cut(self, text: str) -> list[str]:
        return self._letter.findall(text)

    def encode(self, words: str | Sequence[str], *, prepend_bos: bool = False) -> Array:
        """Running text has no beginning to mark."""
        letters = self.cut(unicodedata.normalize("NFC", words)) if isinstance(words, str) else words
        if unknown := [each for each in letters if each not in self.ids]:
            raise UntaughtError(
                f"The text never has {quoted(repr(unknown[0])[1:-1])}, so this model cannot read it."
            )
        return super().encode(letters)

    def text(self, tokens: Iterable[int]) -> str:
        return "".join(self.decode(tokens))


def _parts(text: str) -> Iterable[str]:
    """Cut where no letter is, so that a large text is never a list of all its letters."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + _AT_ONCE, start + 2 * _AT_ONCE) + 1 or start + 2 * _AT_ONCE
        yield text[start:end]
        start = end


def letters_of(text: str) -> tuple[list[str], int]:
    """Those that the vocabulary has room for, and how many rarer ones are left."""
    found = sorted(set(text))
    if len(found) > MOST_LETTERS or (clusters := clusters_in(text)):
        every, counts = (
            Letters([*clusters_in(text)] if len(found) > MOST_LETTERS else [*clusters]),
            Counter[str](),
        )
        for part in _parts(text):
            counts.update(every.cut(part))
        found = sorted(letter for letter, _ in counts.most_common(MOST_LETTERS))
        return found, len(counts) - len(found)
    return found, 0


class RunningText(LanguageWorld):
    """Examples are windows on the stream. The last tenth is held out."""

    vocabulary: Letters
    longest, between = WINDOW + 1, ""

    def __init__(self, text: str, letters: Sequence[str]) -> None:
        self.vocabulary = Letters(letters)
        kind = np.uint8 if len(self.vocabulary) <= 256 else np.uint16
        self._stream = b"".join(self._numbered(part).astype(kind).tobytes() for part in _parts(text))
        self.tokens: Array = np.frombuffer(self._stream, kind)
        if len(self.tokens) < FEWEST_CHARACTERS:
            raise UntaughtError(
                f"Running text needs at least {FEWEST_CHARACTERS:,} "
                f"letters, and this has {len(self.tokens):,}."
            )
        cut = len(self.tokens) * 9 // 10
        self.training, self.held_out = self.tokens[:cut], self.tokens[cut:]

    def _numbered(self, text: str) -> Array:
        ids = self.vocabulary.ids
        rare = ids.get(RARE_LETTER, len(MARKERS))
        if self.vocabulary.has_clusters:
            return np.array([ids.get(letter, rare) for letter in self.vocabulary.cut(text)])
        points = np.array([text]).view(np.uint32)
        numbers = np.full(0x110000, rare, np.uint16)
        numbers[[ord(letter) for letter in self.vocabulary.words[len(MARKERS) :]]] = range(
            len(MARKERS), len(ids)
        )
        return numbers[points]

    def windows(self, stream: Array, starts: Array) -> Array:
        return stream[starts[:, None] + np.arange(self.longest)].astype(int)

    def spread(self, stream: Array, most: int) -> Array:
        """Windows that do not overlap: all of them, or so many at even distances."""
        count = (len(stream) - 1) // WINDOW
        return self.windows(stream, np.linspace(0, count - 1, min(count, most)).astype(int) * WINDOW)

    def sample(self, rng: np.random.Generator, count: int) -> Array:
        return self.windows(self.training, rng.integers(len(self.training) - WINDOW, size=count))

    def read(self, text: str) -> Array:
        """The end of some typed text. With none, the model starts at a line's beginning."""
        start = [self.vocabulary.ids.get("\n", int(self.tokens[0]))]
        known, letters = (
            self.vocabulary.ids,
            self.vocabulary.cut(unicodedata.normalize("NFC", text[-8 * WINDOW :])),
        )
        alike = {plainly(letter): letter for letter in sorted(known, key=lambda each: each in "’”")}
        spelt = [each if each in known else alike.get(plainly(each), each) for each in letters]
        return self.vocabulary.encode(spelt)[-WINDOW:] if text else np.array(start)

    def is_copied(self, tokens: Sequence[int]) -> Array:
        """For each token, whether it lies in a long stretch that the training text has too."""
        own, size = np.array(tokens, self.tokens.dtype), self.tokens.itemsize

        def is_there(start: int, end: int) -> bool:
            return self._stream.find(own[start:end].tobytes(), 0, len(self.training) * size) >= 0

        copied, start = np.zeros(len(own), bool), 0
        while start + COPY <= len(own):
            # A stretch that starts at any of the next few places has this part in it.
            if not is_there(start + COPY // 3, start + COPY):
                start += COPY // 3
            elif is_there(start, start + COPY):
                copied[start : start + COPY] = True
            start += 1
        return copied
