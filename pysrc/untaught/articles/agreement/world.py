"""Sentences like "the key near the old cabinets ___", whose verb agrees with the subject."""

import re
from collections.abc import Iterable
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


def _adjectives(firsts: Array, steps: Array, lengths: Array) -> list[Array]:
    """Two different ones, of which any past the length is a gap."""
    both = firsts, (firsts + steps + 1) % len(ADJECTIVES)
    return [np.where(place < lengths, FIRST_ADJECTIVE + each, GAP) for place, each in enumerate(both)]


def sample_each(rngs: Iterable[np.random.Generator], count: int, trap: float, fronted: float) -> Sentences:
    """So many from each generator in turn. Putting many sentences together takes little longer than a few."""
    kinds, adjectives = len(NOUNS) // 2, len(ADJECTIVES)
    noun_ends = np.repeat((kinds, 2, kinds - 1), count).reshape(3, count)
    adjective_ends = np.repeat((adjectives, adjectives - 1, 3), 2 * count).reshape(3, count, 2)
    draws = [(rng.integers(noun_ends), rng.random((2, count)), rng.integers(adjective_ends)) for rng in rngs]
    (kind, plural, step), chances, described = (
        np.concatenate(each, axis=1) for each in zip(*draws, strict=True)
    )

    subject = FIRST_NOUN + 2 * kind + plural
    other = FIRST_NOUN + 2 * ((kind + step + 1) % kinds) + (plural ^ (chances[0] < trap))
    the, near, is_fronted = np.full_like(kind, THE), np.full_like(kind, NEAR), chances[1] < fronted
    main = [the, *_adjectives(*described[..., 0]), subject]
    aside = [near, the, *_adjectives(*described[..., 1]), other]
    slots = np.where(is_fronted, aside + main, main + aside).T

    is_word, tokens = slots != GAP, np.full((len(slots), LENGTH), GAP)
    tokens[np.arange(LENGTH) < is_word.sum(axis=1, keepdims=True)] = slots[is_word]
    subjects, nears = ((tokens == noun[:, None]).argmax(axis=1) for noun in (subject, other))
    return Sentences(tokens, IS + plural, subjects, nears)


class AgreementWorld:
    vocabulary = VOCABULARY

    def sample(
        self, rng: np.random.Generator, count: int, trap: float = 0.5, fronted: float = 0.0
    ) -> Sentences:
        """`trap` is the share whose nouns differ in number; `fronted`, the share that start with "near"."""
        return sample_each([rng], count, trap, fronted)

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
