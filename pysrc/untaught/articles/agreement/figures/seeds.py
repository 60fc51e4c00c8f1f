"""Twenty runs with the reader's settings, from consecutive seeds."""

from typing import TypedDict

import numpy as np

from untaught.basics import Json, Work, percent
from untaught.figures.kit.sweeps import later_seed, trained
from untaught.training.settings import Settings

TITLE = "Twenty seeds"
SEEDS = 20


class Seed(TypedDict):
    click: float | None
    examples: list[float]
    ordinary: list[float]
    trap: list[float]


class Payload(TypedDict):
    runs: list[Seed]
    medians: Seed | None
    verdict: str


def tasks(settings: Settings) -> list[Json]:
    return [later_seed(settings, offset) for offset in range(SEEDS)]


def work(task: Json) -> Work[Seed]:
    run = yield from trained("agreement", task)
    examples, ordinary, trap = (
        [r[name] for r in run.history] for name in ("examples", *run.curriculum.curves)
    )
    return Seed(click=run.metrics()["click"], examples=examples, ordinary=ordinary, trap=trap)


def _middle(curves: list[list[float]]) -> list[float]:
    return np.median(curves, axis=0).tolist()


def gather(results: list[Seed]) -> Payload:
    if not results:
        return Payload(runs=[], medians=None, verdict="")
    ordinary, trap = (
        _middle([each["ordinary"] for each in results]),
        _middle([each["trap"] for each in results]),
    )
    clicks = [each["click"] for each in results if each["click"] is not None]
    spread = f", after {min(clicks):,} to {max(clicks):,} sentences" if clicks else ""
    low, high = (percent(pick(each["trap"][-1] for each in results)) for pick in (min, max))
    ended = f"at {low} in all of them" if low == high else f"between {low} and {high}"
    return Payload(
        runs=results,
        medians=Seed(click=None, examples=results[0]["examples"], ordinary=ordinary, trap=trap),
        verdict=f"{len(clicks)} of {len(results)} seeds clicked{spread}. Trap accuracy ended {ended}.",
    )
