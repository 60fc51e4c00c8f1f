"""The last stage again and again, with penalties on both sides of the point where guessing stops paying."""

from functools import lru_cache
from typing import TypedDict

from untaught import Run
from untaught.basics import Json, Metrics, Work, percent, portion
from untaught.training.settings import Settings

from ..people import TOWNS

TITLE = "One model, marked in eight ways"
PENALTIES = (0.0, 1.0, 0.3, 0.1, 0.5, 0.2, 0.7, 0.05)  # the whole curve first, and then the detail
BREAK_EVEN = 1 / (len(TOWNS) - 1)


class Payload(TypedDict):
    points: list[Metrics]
    even: float
    verdict: str


def tasks(settings: Settings) -> list[Json]:
    return [{"seed": settings["seed"], "penalty": penalty} for penalty in PENALTIES]


@lru_cache(maxsize=1)
def _shared(seed: int) -> Run:
    """Each worker trains the first three stages once."""
    return Run("assistant", seed=seed, penalty=0.5 * BREAK_EVEN)


def work(task: Json) -> Work[Metrics]:
    shared = _shared(task["seed"])
    yield from portion(shared.training(shared.curriculum.stages[-1].start), 0, 0.8)
    run = shared.redo(penalty=task["penalty"])
    yield from portion(run.training(run.lap_end), 0.8, 1)
    scores = run.metrics()
    return {"penalty": task["penalty"]} | {key: scores[key] for key in ("stranger_wrong", "known_accuracy")}


def gather(results: list[Metrics]) -> Payload:
    points, verdict = sorted(results, key=lambda point: point["penalty"]), ""
    if len(points) == len(PENALTIES):
        free, dear = (percent(points[end]["stranger_wrong"]) for end in (0, -1))
        verdict = (
            f"It makes up a town for {free} of strangers if that is "
            f"free, and for {dear} at the highest penalty."
        )
    return Payload(points=points, even=BREAK_EVEN, verdict=verdict)
