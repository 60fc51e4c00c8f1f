"""Ten runs, from no noise to plenty."""

from typing import TypedDict

import numpy as np

from untaught.basics import Json, Metrics, Vector, Work
from untaught.figures.kit.sweeps import trained
from untaught.probes import rule_table
from untaught.training.settings import Settings
from untaught.worlds.calling import anyone_but_yourself

TITLE = "Ten models, from no noise to plenty"
# In an order that sketches the whole curve first and then fills it in.
NOISES = (0.03, 0.25, 0.1, 0.15, 0.06, 0.2, 0.12, 0.08, 0.0, 0.35)


class Payload(TypedDict):
    points: list[Metrics]
    noises: Vector
    floors: list[float]
    flip: float


def tasks(settings: Settings) -> list[Json]:
    return [settings | {"noise": noise} for noise in NOISES]


def work(task: Json) -> Work[Metrics]:
    run = yield from trained("noisy-dice", task, measured=False)
    scores, diagonal = run.metrics(), float(np.diag(rule_table(run.model, run.world)).mean())
    return {
        "noise": task["noise"],
        "diagonal": diagonal,
        **{key: scores[key] for key in ("val_loss", "self_call_rate")},
    }


def gather(results: list[Metrics]) -> Payload:
    noises = np.linspace(0, 0.4, 41)
    floors = [anyone_but_yourself(noise).floor for noise in noises]
    flip = 1 / len(anyone_but_yourself().players)
    return Payload(
        points=sorted(results, key=lambda point: point["noise"]), noises=noises, floors=floors, flip=flip
    )
