"""The tokens' embeddings as points, each with the path that it has taken."""

from collections.abc import Mapping
from typing import TypedDict

import numpy as np

from untaught.basics import Array, Matrix
from untaught.figures.kit.pointing import words_of
from untaught.training.moment import Moment
from untaught.vectors import widest_directions

TITLE = "The words as points"
MOST_WORDS, TRAIL_POINTS = 30, 16


class Point(TypedDict):
    word: str
    style: str
    trail: Matrix  # from the start to now


class Payload(TypedDict):
    points: list[Point]
    reach: tuple[float, float]  # of each axis, on either side of zero
    sides: list[str]  # what lies to the left and to the right, if that is known
    verdict: str


def projected(
    moment: Moment, tokens: Array, reference: Array, axes: Array, styles: Mapping[int, str]
) -> Payload:
    """On two axes through the middle of some `reference` embeddings."""
    checkpoints = moment.run.timeline.checkpoints
    steps = sorted(step for step in checkpoints if step < moment.step)
    tables = [checkpoints[step].weights["W_E"] for step in steps[:: len(steps) // TRAIL_POINTS + 1]]
    centre = reference[tokens].mean(axis=0)
    trails = np.stack([(table[tokens] - centre) @ axes.T for table in (*tables, moment.model.W_E)], axis=1)
    reach = np.maximum(
        np.abs((reference[tokens] - centre) @ axes.T).max(axis=0) * 1.12, np.abs(trails).max(axis=(0, 1))
    )
    points = [
        Point(word=word, style=styles.get(token, "model"), trail=trail.round(3))
        for word, token, trail in zip(words_of(moment, tokens), tokens.tolist(), trails, strict=True)
    ]
    return Payload(points=points, reach=(float(reach[0]), float(reach[1])), sides=[], verdict="")


def view(moment: Moment) -> Payload:
    """The axes come from the end of the last whole lap, so they hold still through training and rewinding."""
    run = moment.run
    checkpoints, lap_start = run.timeline.checkpoints, run.step - run.step % run.curriculum.steps
    reference = checkpoints[max(step for step in checkpoints if step <= lap_start)].weights["W_E"]
    tokens = np.array(
        [at for at, word in enumerate(moment.world.vocabulary.words) if word != "<PAD>"][:MOST_WORDS]
    )
    return projected(moment, tokens, reference, widest_directions(reference[tokens], 2), {})
