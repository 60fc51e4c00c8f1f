"""Balanced brackets of three kinds. To close one, the model has to find the last that is still open."""

from collections.abc import Sequence

import numpy as np

import untaught

CLOSER = {"(": ")", "[": "]", "{": "}"}


def sample(rng: np.random.Generator) -> list[str]:
    words, waiting, unopened = list[str](), list[str](), rng.integers(3, 9)
    while unopened or waiting:
        if unopened and (not waiting or rng.random() < 0.55):
            words.append(list(CLOSER)[rng.integers(len(CLOSER))])
            waiting.append(CLOSER[words[-1]])
            unopened -= 1
        else:
            words.append(waiting.pop())
    return words


def closing(words: Sequence[str]) -> dict[int, list[str]]:
    """Each closing bracket has to beat the other kinds of closing bracket."""
    return {at: list(CLOSER.values()) for at, word in enumerate(words) if word not in CLOSER}


def balanced(words: Sequence[str]) -> bool:
    waiting = []
    for word in words:
        if word in CLOSER:
            waiting.append(CLOSER[word])
        elif not waiting or waiting.pop() != word:
            return False
    return not waiting


DEMO = untaught.demo(untaught.World(sample, skills={"closing": closing}, accepts=balanced))
