"""A few letters, a bar, and the same letters backwards."""

from collections.abc import Sequence

import numpy as np

import untaught

LETTERS = "abcdefgh"


def sample(rng: np.random.Generator) -> list[str]:
    letters = [LETTERS[index] for index in rng.integers(len(LETTERS), size=rng.integers(3, 6))]
    return [*letters, "|", *reversed(letters)]


def mirrored(words: Sequence[str]) -> range:
    """The words that test the skill: those after the bar."""
    return range(words.index("|") + 1, len(words))


DEMO = untaught.demo(
    untaught.World(sample, skills={"mirror": mirrored}),
    [untaught.Setting("layers", "Layers", 2, 1, 3)],
    steps=300,
)
