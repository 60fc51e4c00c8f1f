"""Trap accuracy by trap rate and heads, a few seeds to a cell."""

from itertools import product
from typing import TypedDict

from untaught.basics import Json, Work
from untaught.figures.kit.sweeps import later_seed, trained
from untaught.training.settings import Settings

TITLE = "Trap accuracy, by trap rate and heads"
TRAPS, HEADS, SEEDS = (0.0, 0.05, 0.15, 0.5, 0.85, 1.0), (1, 2, 3, 4), 3


class Payload(TypedDict):
    traps: list[float]
    heads: list[int]
    cells: list[list[list[float]]]  # each seed's accuracy
    verdict: str


def tasks(settings: Settings) -> list[Json]:
    trials = product(range(SEEDS), HEADS, TRAPS)
    return [later_seed(settings, offset) | {"heads": heads, "trap": trap} for offset, heads, trap in trials]


def work(task: Json) -> Work[Json]:
    run = yield from trained("agreement", task, measured=False)
    return {"heads": task["heads"], "trap": task["trap"], "accuracy": run.metrics()["trap_accuracy"]}


def gather(results: list[Json]) -> Payload:
    cells = [
        [
            [each["accuracy"] for each in results if (each["heads"], each["trap"]) == (heads, trap)]
            for trap in TRAPS
        ]
        for heads in HEADS
    ]
    counts = sorted({len(cell) for row in cells for cell in row})
    how_many = " or ".join(map(str, counts[:1] + counts[1:][-1:]))
    verdict = f"Each cell is the mean of {how_many} seed{'' if counts == [1] else 's'}." if results else ""
    return Payload(traps=list(TRAPS), heads=list(HEADS), cells=cells, verdict=verdict)
