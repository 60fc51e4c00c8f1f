"""A weighted context-free grammar: drawing its sentences, and the exact probability of any sentence."""

import math
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import accumulate

import numpy as np

from untaught.basics import Array, UntaughtError
from untaught.vectors import solve
from untaught.worlds.rules import Production, Word, read_rules

LONGEST, MOST_TRIES = 40, 2_000
MOST_SYMBOLS = 400  # once every rule is split into pairs
MOST_EFFORT = 1_000_000  # those symbols, times those pairs, times the words in a sentence
MOST_CHOICES = 5_000  # that drawing a sentence may take, on average


class Grammar:
    """From rules in NLTK's notation. Sentences of more than `longest` words are drawn again."""

    def __init__(self, text: str, longest: int = LONGEST) -> None:
        self.text, self.rules = text, read_rules(text)
        self.start, self.longest = self.rules[0].left, longest
        self.words = list(
            dict.fromkeys(s.text for rule in self.rules for s in rule.right if isinstance(s, Word))
        )
        self._choices: dict[str, list[Production]] = {}
        for rule in self.rules:
            self._choices.setdefault(rule.left, []).append(rule)
        self._thresholds = {
            left: list(accumulate(r.chance for r in rules))[:-1] for left, rules in self._choices.items()
        }
        self._pairs = _Pairs(self.rules, self.words)
        self._by_length, self._surprise_by_length = self._pairs.lengths(longest)
        self.kept = float(self._by_length[1:].sum())  # the share of drawn sentences that are used
        if self.kept < 0.02:
            raise UntaughtError(
                f"Line {self.rules[0].line}: nearly every sentence runs past {longest} words, or is empty. "
                "Give more weight to the rules that end it."
            )

    def checked(self) -> "Grammar":
        """Refuses at once a grammar that would keep a page waiting for minutes."""
        if self._pairs.size * len(self._pairs.left) * self.mean_length > MOST_EFFORT:
            raise UntaughtError(
                "This grammar is too large to work out its floor. Use fewer or shorter rules."
            )
        rng, choices = np.random.default_rng(0), iter(range(20 * MOST_CHOICES))
        try:
            for _ in range(20):
                self.derive(rng, choices)
        except StopIteration:
            raise UntaughtError(
                "This grammar hardly ever finishes a sentence. Give more weight to the rules that end one."
            ) from None
        return self

    def sample(self, rng: np.random.Generator) -> list[str]:
        return self.derive(rng)[0]

    def derive(
        self, rng: np.random.Generator, allowance: Iterator[int] | None = None
    ) -> tuple[list[str], float]:
        """A sentence, and the probability of the very choices that made it."""
        for _ in range(MOST_TRIES):
            words: list[str] = []
            pending: list[str | Word] = [self.start]
            chance, luck = 1.0, list[float]()
            while pending and len(words) <= self.longest and len(pending) < 20 * self.longest:
                symbol = pending.pop()
                if isinstance(symbol, Word):
                    words.append(symbol.text)
                    continue
                if allowance:
                    next(allowance)
                luck = luck or rng.random(24).tolist()
                rule = self._choices[symbol][bisect(self._thresholds[symbol], luck.pop())]
                chance *= rule.chance
                pending += reversed(rule.right)
            if not pending and 0 < len(words) <= self.longest:
                return words, chance / self.kept
        raise UntaughtError(f"This grammar’s sentences keep running past {self.longest} words.")

    def probability(self, words: Sequence[str]) -> float:
        """Summed over all its parses."""
        if not 0 < len(words) <= self.longest or not set(words) <= set(self.words):
            return 0.0
        return self._pairs.inside(words) / self.kept

    def accepts(self, words: Sequence[str]) -> bool:
        return 0 < len(words) <= 128 and set(words) <= set(self.words) and self._pairs.inside(words) > 0

    @property
    def mean_length(self) -> float:
        return float(self._by_length @ np.arange(self.longest + 1) / self.kept)

    @cached_property
    def ambiguity(self) -> float:
        """In nats a sentence: how unsure the parse is, given the words. It is estimated, unless it is 0."""
        rng, letters = np.random.default_rng(0), 0
        doubts: list[float] = []
        probability = cache(self.probability)  # short sentences come up again and again
        while len(doubts) < 2_000 and letters < (20_000 if any(doubts) else 1_500):
            words, chance = self.derive(rng)
            doubts.append(round(math.log(probability(tuple(words)) / chance), 9))
            letters += len(words)
        return sum(doubts) / len(doubts)

    @cached_property
    def floor(self) -> float:
        """The lowest loss possible, in nats a token, the end of a sentence counting as one."""
        of_parses = float(self._surprise_by_length[1:].sum()) / self.kept + math.log(self.kept)
        return max(of_parses - self.ambiguity, 0) / (self.mean_length + 1)


class _Pairs:
    """The same grammar with at most two symbols to a rule, as arrays. Symbol 0 is the start.

    A rule with one symbol, or whose other symbol may be empty, adds nothing to a sentence's length. All
    chains of those are summed at once as a linear system, so left recursion and cycles are no trouble.
    """

    def __init__(self, rules: list[Production], words: list[str]) -> None:
        ids: dict[object, int] = {
            left: index for index, left in enumerate(dict.fromkeys(r.left for r in rules))
        }
        nothing = ids.setdefault((), len(ids))
        pairs: list[tuple[int, int, int, float]] = []
        self.lexicon: dict[str, list[tuple[int, float]]] = {word: [] for word in words}
        empties = [(nothing, 1.0)]

        def symbol(sequence: tuple[str | Word, ...]) -> int:
            key = sequence[0] if len(sequence) == 1 else sequence
            if key not in ids:
                ids[key] = len(ids)
                add(ids[key], sequence, 1.0)
            return ids[key]

        def add(left: int, right: tuple[str | Word, ...], chance: float) -> None:
            if not right:
                empties.append((left, chance))
            elif len(right) == 1 and isinstance(right[0], Word):
                self.lexicon[right[0].text].append((left, chance))
            else:
                pairs.append((left, symbol(right[:1]), symbol(right[1:]), chance))

        for rule in rules:
            add(ids[rule.left], rule.right, rule.chance)
            if len(ids) > MOST_SYMBOLS:
                raise UntaughtError(
                    f"Line {rule.line} makes the grammar too large. Use fewer or shorter rules."
                )
        self.size = len(ids)
        table = np.array(pairs).reshape(-1, 4)
        self.left, self.first, self.second = (table[:, column].astype(int) for column in range(3))
        self.chance = table[:, 3]
        self.empty, self.empty_surprise = self._emptiness(empties)
        chains = np.zeros((self.size, self.size))
        np.add.at(chains, (self.left, self.first), self.chance * self.empty[self.second])
        np.add.at(chains, (self.left, self.second), self.chance * self.empty[self.first])
        self.closure = solve(np.eye(self.size) - chains, np.eye(self.size))
        self.closure[self.closure < 1e-14] = 0

    def _gathered(self, by_rule: Array) -> Array:
        return np.bincount(self.left, by_rule, self.size)

    def _direct(self, entries: Iterable[tuple[int, float]]) -> tuple[Array, Array]:
        """For some rules that end a derivation: their chances by symbol, and chance times surprise."""
        chances, surprises = np.zeros(self.size), np.zeros(self.size)
        for left, chance in entries:
            chances[left] += chance
            surprises[left] -= chance * math.log(chance)
        return chances, surprises

    def _joined(self, first: tuple[Array, Array], second: tuple[Array, Array]) -> tuple[Array, Array]:
        """Apply every rule to (chance, chance times surprise) for its two halves, along any leading axis."""
        (p, s), (q, t) = (
            (np.atleast_2d(each)[:, self.first] for each in first),
            (np.atleast_2d(each)[:, self.second] for each in second),
        )
        both = (p * q).sum(axis=0)
        surprise = (s * q + p * t).sum(axis=0) - both * np.log(self.chance)
        return self._gathered(self.chance * both), self._gathered(self.chance * surprise)

    def _emptiness(self, empties: list[tuple[int, float]]) -> tuple[Array, Array]:
        direct = found = self._direct(empties)
        for _ in range(500):
            before, (chances, surprises) = found, self._joined(found, found)
            found = direct[0] + chances, direct[1] + surprises
            if np.array_equal(before, found):
                break
        return found

    def lengths(self, longest: int) -> tuple[Array, Array]:
        """For each length: the chance of a sentence that long, and that times its parse's surprise."""
        chances, surprises = np.zeros((2, longest + 1, self.size))
        chances[0], surprises[0] = self.empty, self.empty_surprise
        for length in range(1, longest + 1):
            own = self._direct(entry for entries in self.lexicon.values() for entry in entries if length == 1)
            upto, back = slice(length + 1), slice(length, None, -1)
            for total, part in ((chances, 0), (surprises, 1)):  # each is still zero at this length
                joined = self._joined((chances[upto], surprises[upto]), (chances[back], surprises[back]))
                total[length] = self.closure @ (own[part] + joined[part])
        return chances[:, 0], surprises[:, 0]

    def inside(self, words: Sequence[str]) -> float:
        """spans[n - 1][i] is each symbol's chance of yielding the n words from i on."""
        spans = [np.array([self._direct(self.lexicon[word])[0] for word in words]) @ self.closure.T]
        firsts, seconds = [spans[0][:, self.first]], [spans[0][:, self.second]]
        for length in range(2, len(words) + 1):
            count = len(words) - length + 1
            by_rule = sum(
                firsts[cut - 1][:count] * seconds[length - cut - 1][cut:] for cut in range(1, length)
            )
            spans.append(by_rule @ self._lift)
            firsts.append(spans[-1][:, self.first])
            seconds.append(spans[-1][:, self.second])
        return float(spans[-1][0, 0])

    @cached_property
    def _lift(self) -> Array:
        """(rule, symbol): from a rule whose halves are matched to every symbol that may stand above it."""
        return self.chance[:, None] * self.closure.T[self.left]
