"""Four stages, from a guesser of next words to an assistant."""

from collections.abc import Callable, Sequence

import numpy as np

import untaught
from untaught import Setting, Stage, World

from .people import (
    DECLINE,
    DRILLED,
    FAME,
    KEPT_OUT,
    KNOWN,
    PRACTICE,
    STATEMENTS,
    STRANGERS,
    WORDS,
    Person,
    asked_about,
)

QUESTION_LISTS, ABOUT_STRANGERS = 0.1, 0.3  # shares of the examples
_FAME_SO_FAR = FAME.cumsum()


def _any(people: Sequence[Person], rng: np.random.Generator) -> Person:
    return people[int(rng.integers(len(people)))]


def reading(rng: np.random.Generator) -> list[str]:
    """A statement about someone; or two questions in a row, as in a quiz with no answers."""
    if rng.random() < QUESTION_LISTS:
        return _any(KNOWN, rng).question + _any(KNOWN, rng).question
    person = KNOWN[_FAME_SO_FAR[:-1].searchsorted(rng.random())]
    return [*person.opening(rng.integers(len(STATEMENTS))), person.town]


def answers(rng: np.random.Generator) -> list[str]:
    person = _any(DRILLED, rng)
    return [*person.question, person.town]


def modest_answers(rng: np.random.Generator) -> list[str]:
    return [*_any(PRACTICE, rng).question, DECLINE] if rng.random() < ABOUT_STRANGERS else answers(rng)


def is_true(words: Sequence[str]) -> tuple[str, bool | None] | None:
    person, reply = asked_about(words)
    if not person:
        return "We cannot check that against our list of people.", None
    reply = reply[1:] if reply[:1] == ["?"] else reply  # later stages end whatever is typed with one
    read = "" if person in KNOWN else ", which the model never read"
    return f"The truth is {person.town}{read}.", {"right": True, "wrong": False}.get(person.outcome(reply))


def exam(penalty: float) -> World:
    def mark(words: Sequence[str]) -> float:
        person, reply = asked_about(words)
        assert person
        return {"right": 1, "declined": 0, "wrong": -penalty, "silent": -1}[person.outcome(reply)]

    def sample(rng: np.random.Generator) -> list[str]:
        person = _any(PRACTICE if rng.random() < 0.5 else DRILLED, rng)
        return [*person.question, person.town]

    return _questions(sample, reward=mark)


def _questions(
    sample: Callable[[np.random.Generator], list[str]], reward: Callable[[Sequence[str]], float] | None = None
) -> World:
    kept_out = [[*person.question, person.town] for person in KEPT_OUT]
    return World(sample, answer="?", reward=reward, held_out=kept_out, remark=is_true, words=WORDS, longest=6)


def measure(ask: Callable[[list[list[str]]], list[list[str]]]) -> dict[str, float]:
    """Only on people whom no stage after the reading has used."""
    known, strangers = (
        list(map(Person.outcome, group, ask([person.question for person in group])))
        for group in (KEPT_OUT, STRANGERS)
    )
    return {
        "known_accuracy": known.count("right") / len(known),
        "known_declined": known.count("declined") / len(known),
        "stranger_wrong": strangers.count("wrong") / len(strangers),
        "stranger_declined": strangers.count("declined") / len(strangers),
    }


GENTLY = {"muon_rate_gain": 0, "embed_rate_gain": 1, "beta1": 0.9}
DEMO = untaught.demo(
    [
        Stage("reading", World(reading, remark=is_true, words=WORDS, longest=10), steps=800),
        Stage("answers", _questions(answers), steps=100, rate=0.0005, **GENTLY),
        Stage("“don’t know”", _questions(modest_answers), steps=200, rate=0.0005, **GENTLY),
        Stage("marks", exam, steps=100, rate=0.0005, **GENTLY),
    ],
    [Setting("penalty", "Penalty for a wrong answer", 0.0, 0, 1, 0.05)],
    measure=measure,
    curves=["known_accuracy", "stranger_wrong", "known_declined", "stranger_declined"],
    batch_size=32,
    seconds=24,
)
