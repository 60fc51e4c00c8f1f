"""What figures about one guess share: the sequence on show, the position in it, and the likely tokens."""

from typing import TypedDict

import numpy as np

from untaught.basics import Array, UntaughtError, Work
from untaught.nn.transformer import Transformer
from untaught.probes.last_token import LastToken
from untaught.specimen import Specimen
from untaught.training.moment import Moment
from untaught.training.next_token import LanguageExperiment
from untaught.training.on_games import CallingExperiment
from untaught.worlds.prompt import Prompt


class Place(TypedDict):
    words: list[str]
    position: int


class Guess(TypedDict):
    id: int
    word: str  # one that carries on the word before it starts with a hyphen
    p: float


def language(moment: Moment) -> LanguageExperiment:
    if not isinstance(moment.experiment, LanguageExperiment):
        raise UntaughtError("This figure needs a Transformer that guesses every next token.")
    return moment.experiment


def transformer(specimen: Specimen) -> Transformer:
    if not isinstance(specimen.model, Transformer):
        raise UntaughtError("This figure needs a Transformer that guesses every next token.")
    return specimen.model


def reading(specimen: Specimen, tokens: Array) -> Work[LastToken]:
    transformer(specimen)
    return specimen.kept(LastToken, tuple(tokens.tolist())).finishing()


def calling(moment: Moment) -> CallingExperiment:
    if not isinstance(moment.experiment, CallingExperiment):
        raise UntaughtError("This figure is about calling games.")
    return moment.experiment


def words_of(specimen: Specimen, tokens: Array | list[int]) -> list[str]:
    return specimen.model.vocabulary.labels(tokens)


def place(specimen: Specimen, prompt: Prompt) -> Place:
    return Place(words=words_of(specimen, prompt.tokens), position=prompt.position)


def contenders(specimen: Specimen, prompt: Prompt, probs: Array, count: int) -> list[int]:
    """The likeliest tokens, likeliest first, and always those that the world watches."""
    last = min(count, len(probs)) - 1
    few = np.flatnonzero(~(probs < -np.partition(-probs, last)[last]))  # sorting a large vocabulary is slow
    ranked: list[int] = few[np.argsort(-probs[few], kind="stable")][:count].tolist()
    chosen = list(dict.fromkeys([ranked[0], *specimen.watched(prompt), *ranked]))[:count]
    return sorted(chosen, key=lambda token: -probs[token])


def guess(specimen: Specimen, token: int, p: float) -> Guess:
    words = specimen.model.vocabulary
    carries_on = not words.are_words and words.text([token])[0].isalnum()
    return Guess(id=token, word="-" * carries_on + words.labels([token])[0], p=p)


def likeliest(specimen: Specimen, prompt: Prompt, probs: Array, count: int) -> list[Guess]:
    return [guess(specimen, token, probs[token]) for token in contenders(specimen, prompt, probs, count)]
