"""Test sentences of set shapes, in which every other noun has the wrong number."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from untaught.training.next_token import FEWEST_UNSEEN, LanguageExperiment

from .english import LINKS, PLURALS, SINGULARS, english

SENTENCES, POOL = 40, 200  # of each shape: those scored, and those that they are picked from
ADJECTIVES = ("old", "red", "small", "heavy", "new")
# S is the subject, N a noun of the other number, P a linking word, and s and n verbs that agree with S and N.
# With adjectives, two attractors take as many words as three without, which separates length from depth.
SHAPES = {
    "no other noun": "the S",
    "one attractor": "the S P the N",
    "two attractors": "the S P the N P the N",
    "two, with adjectives": "the A S P the A N P the A N",
    "subject clause": "the S that s the N",
    "object clause": "the S that the N n",
    "fronted phrase": "P the N the S",
    "fronted, and an attractor": "P the N the S P the N",
    "three attractors": "the S P the N P the N P the N",
    "four attractors": "the S P the N P the N P the N P the N",
}


class Construction(NamedTuple):
    sentences: list[list[str]]  # each up to its verb, which is the last word
    is_seen: bool  # whether the grammar can make it


def filled(shape: str, plural: bool, rng: np.random.Generator) -> list[str]:
    nouns, verbs = (SINGULARS, PLURALS), (("hides", "opens"), ("hide", "open"))
    slots = {"S": nouns[plural], "N": nouns[not plural], "s": verbs[plural], "n": verbs[not plural]}
    choices: dict[str, tuple[str, ...]] = {**slots, "P": LINKS, "A": ADJECTIVES}
    words = [
        choices[slot][rng.integers(len(choices[slot]))] if slot in choices else slot for slot in shape.split()
    ]
    return [*words, "are" if plural else "is"]


@cache
def constructions(trap: float) -> dict[str, Construction]:
    rng, accepts = np.random.default_rng(0), english(trap).accepts
    made = {name: [filled(shape, bool(at % 2), rng) for at in range(POOL)] for name, shape in SHAPES.items()}
    return {name: Construction(each, accepts([*each[0], "old"])) for name, each in made.items()}


class Score(NamedTuple):
    accuracy: float
    is_recall: bool  # the shape has so few sentences that the model has trained on nearly all


def score(experiment: LanguageExperiment, trap: float) -> Iterator[tuple[str, Score]]:
    """Each shape, on sentences that the model has not trained on."""
    world, shapes = experiment.world, constructions(trap)
    every = [world.encode(words)[:-1] for shape in shapes.values() for words in shape.sentences]
    unseen = experiment.trained_on.unseen(tuple(zip(every)), experiment.step).reshape(len(shapes), POOL)
    for at, (name, is_new) in enumerate(zip(shapes, unseen, strict=True)):
        is_recall = bool(is_new.sum() < FEWEST_UNSEEN)
        tokens = np.array(every[at * POOL : (at + 1) * POOL])[is_new | is_recall][:SENTENCES]
        logits, each = experiment.model(tokens[:, :-1])[:, -1], np.arange(len(tokens))
        rivals = world.vocabulary["is"] + world.vocabulary["are"] - tokens[:, -1]
        yield name, Score(float((logits[each, tokens[:, -1]] > logits[each, rivals]).mean()), is_recall)
