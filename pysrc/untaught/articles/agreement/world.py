"""Sentences like "the key near the old cabinets ___", whose verb agrees with the subject."""

import re
from typing import NamedTuple

import numpy as np

from untaught.basics import Array, UntaughtError
from untaught.worlds.vocabulary import Vocabulary

BLANK = "___"
ADJECTIVES = ("old", "red", "small", "heavy", "new")
NOUNS = ("key", "keys", "cabinet", "cabinets", "box", "boxes", "door", "doors", "lamp", "lamps")
VOCABULARY = Vocabulary(("the", "near", BLANK, "is", "are", *ADJECTIVES, *NOUNS))
OTHER_LINKS = ("to", "of", "on", "in", "by", "behind", "under", "beside", "with", "for", "at", "from")
LENGTH = 10
THE, NEAR, GAP, IS, ARE, FIRST_ADJECTIVE = range(6)
FIRST_NOUN = VOCABULARY[NOUNS[0]]


class Sentences(NamedTuple):
    tokens: Array  # (count, LENGTH), padded with more blanks
    answers: Array  # IS or ARE
    subjects: Array  # the position of the subject
    nears: Array  # the position of the other noun

    @property
    def verbs(self) -> list[int]:
        return [IS, ARE]

    def flipped(self, positions: Array) -> Array:
        """The tokens, with the noun at each sentence's position in its other number."""
        tokens, each = self.tokens.copy(), np.arange(len(self.tokens))
        tokens[each, positions] = other_number(tokens[each, positions])
        return tokens


def is_plural(nouns: Array) -> Array:
    return (nouns - FIRST_NOUN) % 2 == 1


def other_number(nouns: Array) -> Array:
    """key for keys, and keys for key."""
    return np.where(is_plural(nouns), nouns - 1, nouns + 1)


def _draws(rng: np.random.Generator, ends: tuple[int, ...], count: int) -> list[list[int]]:
    """So many numbers below each end. A call for each would give the same, and take most of the time."""
    return rng.integers(np.array(ends).repeat(count)).reshape(len(ends), count).tolist()


class AgreementWorld:
    vocabulary = VOCABULARY

    def sample(
        self, rng: np.random.Generator, count: int, trap: float = 0.5, fronted: float = 0.0
    ) -> Sentences:
        """`trap` is the share whose nouns differ in number; `fronted`, the share that start with "near"."""
        kinds, adjectives = len(NOUNS) // 2, len(ADJECTIVES)
        nouns = _draws(rng, (kinds, 2, kinds - 1), count)
        chances = rng.random((2, count)).tolist()
        firsts, steps, lengths = _draws(rng, (adjectives, adjectives - 1, 3), 2 * count)
        described = [
            (FIRST_ADJECTIVE + first, FIRST_ADJECTIVE + (first + step + 1) % adjectives)[:length]
            for first, step, length in zip(firsts, steps, lengths, strict=True)
        ]
        table: list[int] = []
        for kind, plural, step, trap_luck, front_luck, before_subject, before_near in zip(
            *nouns, *chances, described[::2], described[1::2], strict=True
        ):
            near = FIRST_NOUN + 2 * ((kind + step + 1) % kinds) + (plural ^ bool(trap_luck < trap))
            main = [THE, *before_subject, FIRST_NOUN + 2 * kind + plural]
            aside, turned = [NEAR, THE, *before_near, near], front_luck < fronted
            words = aside + main if turned else main + aside
            ends = (len(words), len(aside)) if turned else (len(main), len(words))
            table += [*words, *[GAP] * (LENGTH - len(words)), IS + plural, ends[0] - 1, ends[1] - 1]
        rows = np.fromiter(table, int, len(table)).reshape(count, LENGTH + 3)
        return Sentences(rows[:, :LENGTH].copy(), *rows[:, LENGTH:].T.copy())

    def read(self, text: str) -> Array:
        """Tokens for a typed sentence. The closing blank may be left out."""
        words = re.sub(r"[^\w\s<>/]", " ", text.lower()).rstrip("_ ").split()
        if not words:
            raise UntaughtError("Type a few words first, such as “the key near the cabinets”.")
        if link := next((word for word in words if word in OTHER_LINKS), None):
            raise UntaughtError(
                f"This model does not know “{link}”. Its only linking word is “near”: try that."
            )
        tokens = VOCABULARY.encode([*words, BLANK])
        if BLANK in words:
            raise UntaughtError("The blank goes at the end of the sentence, and only there.")
        if len(tokens) > LENGTH:
            raise UntaughtError(
                f"That sentence is too long: {len(words)} words, and the model has room for {LENGTH - 1}."
            )
        return tokens

    def answer(self, tokens: Array) -> int | None:
        """The right verb, if the words make a sentence at all."""
        kinds = "".join(
            "N" if t >= FIRST_NOUN else "a" if t >= FIRST_ADJECTIVE else "tn_xx"[t] for t in tokens
        )
        subject = self.roles(tokens)[0]
        if subject is None or not re.fullmatch(r"(nta*N)*ta*N(nta*N)*_", kinds):
            return None
        return ARE if is_plural(tokens[subject]) else IS

    def roles(self, tokens: Array) -> tuple[int | None, int | None]:
        """Where the subject and the near noun are: the first nouns outside and inside a "near" phrase."""
        found: dict[bool, int] = {}
        inside = False
        for position, token in enumerate(tokens):
            if token >= FIRST_NOUN:
                found.setdefault(inside, position)
            inside = token == NEAR or (inside and token < FIRST_NOUN)
        return found.get(False), found.get(True)
