"""What figures about one guess share: the sequence on show, the position in it, and the likely tokens."""

from typing import TypedDict

import numpy as np

from untaught.basics import Array, UntaughtError
from untaught.figures.kit.specimen import Specimen
from untaught.training.moment import Moment
from untaught.training.next_token import LanguageExperiment
from untaught.training.on_games import CallingExperiment
from untaught.worlds.prompt import Prompt


class Place(TypedDict):
    words: list[str]
    position: int


class Guess(TypedDict):
    word: str
    p: float


def language(moment: Moment) -> LanguageExperiment:
    if not isinstance(moment.experiment, LanguageExperiment):
        raise UntaughtError("This figure needs a Transformer that guesses every next token.")
    return moment.experiment


def calling(moment: Moment) -> CallingExperiment:
    if not isinstance(moment.experiment, CallingExperiment):
        raise UntaughtError("This figure is about calling games.")
    return moment.experiment


def visible(word: str) -> str:
    return {" ": "␣", "\n": "↵", "\t": "⇥"}.get(word, word)


def words_of(specimen: Specimen, tokens: Array | list[int]) -> list[str]:
    return [visible(word) for word in specimen.model.vocabulary.decode(tokens)]


def place(specimen: Specimen, prompt: Prompt) -> Place:
    return Place(words=words_of(specimen, prompt.tokens), position=prompt.position)


def contenders(specimen: Specimen, prompt: Prompt, probs: Array, count: int) -> list[int]:
    """The likeliest tokens, likeliest first, and always those that the world watches."""
    ranked: list[int] = np.argsort(-probs, kind="stable")[:count].tolist()
    chosen = list(dict.fromkeys([ranked[0], *specimen.watched(prompt), *ranked]))[:count]
    return sorted(chosen, key=lambda token: -probs[token])


def likeliest(specimen: Specimen, prompt: Prompt, probs: Array, count: int) -> list[Guess]:
    tokens = contenders(specimen, prompt, probs, count)
    return [
        Guess(word=word, p=probs[token])
        for word, token in zip(words_of(specimen, tokens), tokens, strict=True)
    ]
