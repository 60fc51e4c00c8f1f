"""What the Transformer's figures share: the sequence on show, the position in it, and the guess there."""

from typing import cast

import numpy as np

from untaught.basics import Array, Json
from untaught.training.language import CallingExperiment, LanguageExperiment
from untaught.training.run import Run
from untaught.worlds.calling import CHOICES


def experiment_of(run: Run) -> LanguageExperiment:
    return cast(LanguageExperiment, run.experiment)


def sequence(run: Run, text: str) -> Array:
    """The sequence on show: what the reader typed, or else a held-out example without its last token."""
    typed = text.strip() and not isinstance(run.experiment, CallingExperiment)
    return run.world.read(text) if typed else experiment_of(run).example[:-1]


def prompt(run: Run, text: str, position: int | None) -> Array:
    tokens = sequence(run, text)
    if position is None:
        position = (
            CHOICES.start
            if isinstance(run.experiment, CallingExperiment)
            else len(tokens) - (1 if text.strip() else 2)
        )
    return tokens[: position + 1]


def place(run: Run, text: str, tokens: Array) -> Json:
    """Where in the sequence a figure is pointed."""
    return {"words": run.world.vocabulary.decode(sequence(run, text)), "position": len(tokens) - 1}


def likeliest(run: Run, probs: Array, count: int) -> list[Json]:
    return [
        {"word": run.world.vocabulary.words[i], "p": probs[i]}
        for i in np.argsort(-probs, kind="stable")[:count]
    ]
