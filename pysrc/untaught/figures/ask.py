"""The reader asks, and the model answers with its top guesses."""

from typing import TypedDict

import numpy as np

from untaught.basics import Array, percent
from untaught.figures.kit.pointing import language
from untaught.nn.guessing import log_probs
from untaught.training.moment import Moment
from untaught.training.on_worlds import WorldExperiment

TITLE = "Ask it"


class Payload(TypedDict):
    question: str
    answer: str
    remark: str
    good: bool | None
    verdict: str


def _picked(moment: Moment, draw: int) -> Array:
    """A question, if this stage or another has any. Otherwise an example, but for its last word."""
    for stage in (moment.experiment, *moment.curriculum.stages):
        if isinstance(stage, WorldExperiment) and stage.world.answer:
            return stage.opening("", draw)
    return moment.prompt("", draw).tokens[:-1]


def view(moment: Moment, text: str = "", draw: int = 0) -> Payload:
    experiment, world = language(moment), moment.world
    question = experiment.opening(text, draw, whole=True) if text.strip() else _picked(moment, draw)
    tokens = experiment.invent(question, 0, 0)
    guesses = log_probs(moment.model, np.array([tokens]))[0] if len(tokens) > len(question) else None
    asked = range(len(question) - 1, len(tokens) - 1)
    sure = 1 if guesses is None else float(np.exp(guesses[asked, tokens[len(question) :]].sum()))
    remark, good = experiment.remark(tokens) or ("", None)
    return Payload(
        question=world.spell(question),
        answer=world.spell(tokens[len(question) :]),
        remark=remark,
        good=good,
        verdict=f"The model gives this very reply a chance of {percent(sure)}.",
    )
