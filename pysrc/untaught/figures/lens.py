"""The guess that the model would make if it stopped after each write."""

from typing import TypedDict

import numpy as np

from untaught.basics import Matrix, Work
from untaught.figures.kit.pointing import Guess, Place, contenders, guess, likeliest, place, reading, words_of
from untaught.nn import ops
from untaught.probes.interventions import telling
from untaught.probes.lens import after_each_layer, residual_stages, through_lens
from untaught.specimen import Specimen

TITLE = "The logit lens"
LARGE_VOCABULARY = 20_000  # past this, reading out is dear, and is done once a layer


class Payload(TypedDict):
    text: str  # as it was typed
    place: Place
    stages: list[str]
    tokens: list[str]
    probs: Matrix  # (token, stage)
    tops: list[Guess]  # at each stage
    guesses: list[Guess]  # at the last
    verdict: str


def view(
    specimen: Specimen, text: str | None = None, draw: int = 0, position: int | None = None
) -> Work[Payload]:
    model, prompt = specimen.model, specimen.prompt(text, draw, position)
    streams = after_each_layer if model.cfg.d_vocab > LARGE_VOCABULARY else residual_stages
    stages = through_lens(model, streams((yield from reading(specimen, prompt.read))))
    probs = ops.softmax(np.stack(list(stages.values())))
    shown = (
        list(range(probs.shape[1])) if probs.shape[1] <= 16 else contenders(specimen, prompt, probs[-1], 12)
    )
    tops = [guess(specimen, int(row.argmax()), row.max()) for row in probs]
    settled = max((at + 1 for at, each in enumerate(tops) if each["id"] != tops[-1]["id"]), default=0)
    lead = f"the final guess, “{tops[-1]['word']}”, takes the lead for good in {list(stages)[settled]}."
    return Payload(
        text=model.usual_text if text is None else text,
        place=place(specimen, prompt),
        stages=list(stages),
        tokens=words_of(specimen, shown),
        probs=probs[:, shown].T,
        tops=tops,
        guesses=likeliest(specimen, prompt, probs[-1], 12),
        verdict=telling(model, lead),
    )
