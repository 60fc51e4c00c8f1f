"""Two worlds in which every example has a secret of its own, each with the surprise of a perfect player."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_lowercase, ascii_uppercase

import numpy as np


@dataclass(frozen=True)
class SayItAgain:
    """A list of different letters, then the same list again."""

    letters: str = ascii_lowercase
    fewest: int = 4
    most: int = 10

    @property
    def words(self) -> list[str]:
        return list(self.letters)

    @property
    def longest(self) -> int:
        return 2 * self.most

    def sample(self, rng: np.random.Generator) -> list[str]:
        count = rng.integers(self.fewest, self.most + 1)
        return [self.letters[index] for index in rng.permutation(len(self.letters))[:count]] * 2

    def repeats(self, words: Sequence[str]) -> list[int]:
        """The words that follow from earlier ones: all of the second list but its first letter."""
        return list(range(len(words) // 2 + 1, len(words)))

    def accepts(self, words: Sequence[str]) -> bool:
        first = list(words[: len(words) // 2])
        return list(words) == first * 2 and self.fewest <= len(set(first)) == len(first) <= self.most

    def surprises(self, words: Sequence[str]) -> list[float]:
        """At each word, and at the end."""
        count = len(words) // 2

        def stops(after: int) -> float:
            return 0 if after < self.fewest else 1 / (self.most - after + 1)

        chances = [(1 - stops(at)) / (len(self.letters) - at) for at in range(count)]
        return [-math.log(chance) for chance in (*chances, stops(count), *[1] * count)]

    @property
    def floor(self) -> float:
        each = [self.surprises(self.letters[:count] * 2) for count in range(self.fewest, self.most + 1)]
        return sum(map(sum, each)) / sum(map(len, each))


@dataclass(frozen=True)
class Favourites:
    """A few of the players, in capitals, take random turns. Each always calls a favourite of their own."""

    players: str = ascii_uppercase[:16]
    playing: int = 4
    calls: int = 12

    @property
    def words(self) -> list[str]:
        return [*self.players, *self.players.lower(), ","]

    @property
    def longest(self) -> int:
        return 3 * self.calls

    def sample(self, rng: np.random.Generator) -> list[str]:
        callers = rng.permutation(len(self.players))[: self.playing]
        favourites = rng.integers(len(self.players), size=self.playing)
        turns = rng.integers(self.playing, size=self.calls)
        calls = ((self.players[callers[turn]], self.players[favourites[turn]].lower(), ",") for turn in turns)
        return [word for call in calls for word in call]

    def repeats(self, words: Sequence[str]) -> list[int]:
        """The calls of players who have called before."""
        return [at for at in range(1, len(words), 3) if words[at - 1] in words[: at - 1]]

    def accepts(self, words: Sequence[str]) -> bool:
        callers, called = words[::3], words[1::3]
        in_turn = (
            all(map(str.isupper, callers)) and all(map(str.islower, called)) and len(words) == self.longest
        )
        in_turn = in_turn and set(words[2::3]) == {","}
        return in_turn and len(set(zip(callers, called, strict=True))) == len(set(callers)) <= self.playing

    def _newcomer(self, seen: int) -> tuple[float, float]:
        """The surprise at a caller who is new, and at their call."""
        return -math.log((1 - seen / self.playing) / (len(self.players) - seen)), math.log(len(self.players))

    def surprises(self, words: Sequence[str]) -> list[float]:
        """At each word, and at the end."""
        found: list[float] = []
        for at in range(0, len(words), 3):
            seen = set(words[:at:3])
            found += (math.log(self.playing), 0) if words[at] in seen else self._newcomer(len(seen))
            found.append(0)
        return [*found, 0]

    @property
    def floor(self) -> float:
        chances, total = [1.0] + [0.0] * self.playing, 0.0  # of how many players have been seen
        for _ in range(self.calls):
            for seen in reversed(range(self.playing + 1)):
                new = chances[seen] * (1 - seen / self.playing)
                chances[seen] -= new
                total += chances[seen] * math.log(self.playing)
                if new:
                    total += new * sum(self._newcomer(seen))
                    chances[seen + 1] += new
        return total / (self.longest + 1)


SECRETS: dict[str, SayItAgain | Favourites] = {"again": SayItAgain(), "favourites": Favourites()}
