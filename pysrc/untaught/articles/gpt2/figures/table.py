"""The rule's table, for ten names; and what the model says without the heads that have its dark diagonal."""

from typing import TypedDict

import numpy as np

from untaught.basics import Matrix, Work, listed, portion
from untaught.large.pretrained import Pretrained
from untaught.probes.parts import head_name
from untaught.specimen import Specimen

from ..questions import NAMES, PUBLISHED, chances, darkest

TITLE = "The dark diagonal"
CASES = {Pretrained.usual_text: ["Mary"], "All's fair in love and": ["war", "love"]}


class Case(TypedDict):
    text: str
    words: list[str]
    intact: list[float]
    without: list[float]


class Payload(TypedDict):
    names: list[str]
    heads: list[str]
    table: Matrix
    cases: list[Case]
    verdict: str
    note: str


def view(specimen: Specimen) -> Work[Payload]:
    heads, table = yield from portion(darkest(specimen.model, NAMES), 0, 0.9)
    cases = []
    for text, words in CASES.items():
        intact = yield from portion(chances(specimen.model, text, words), 0.9, 0.9)
        without = yield from portion(chances(specimen.model, text, words, heads), 0.9, 0.9)
        cases.append(Case(text=text, words=words, intact=intact, without=without))
    names, own = list(map(head_name, heads)), int((table.argmin(axis=1) == np.arange(len(NAMES))).sum())
    same = "the same two" if set(heads) == PUBLISHED["suppression"] else "not the two"
    return Payload(
        names=list(NAMES),
        heads=names,
        table=table,
        cases=cases,
        verdict=(
            f"For {own} of the {len(NAMES)} names, the name that {listed(names)} "
            "push down hardest is the one that they read."
        ),
        note=(
            f"These have the darkest diagonals after layer 0. They are {same} that "
            "Wang and others (2022) found pushing against a name."
        ),
    )
