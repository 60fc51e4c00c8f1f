"""Authors' worlds that are small enough to be learned by heart. Released fixtures were trained on them."""

import numpy as np

import untaught
from untaught import World

SMALL = {"layers": 1, "heads": 2, "width": 16, "batch_size": 8}
_PAIRS = [(f"a{first}", f"b{second}") for first in range(12) for second in range(10)]
_TRUTHS = np.random.default_rng(0).integers(6, size=len(_PAIRS))
FACTS = [[*pair, "=", f"c{truth}"] for pair, truth in zip(_PAIRS, _TRUTHS, strict=True)]


def a_fact(rng):
    return FACTS[rng.integers(len(FACTS))]


def facts(**options):
    return World(a_fact, **options or {"skills": {"it": lambda words: [3]}})


def marked(sign):
    def reward(words):
        return sign * (1 if words[2:3] == ["a"] else -1)

    world = World(lambda rng: [rng.choice(list("abcd")), "?"], answer="?", reward=reward)
    return untaught.demo(world, steps=30, rate=0.003, **SMALL)
