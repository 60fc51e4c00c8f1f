"""Long work that a panel can ask for. Each job reports as it goes and touches no run but its own."""

import copy
from collections.abc import Callable, Generator
from typing import cast

import numpy as np

from untaught.basics import Job, Json
from untaught.nn.transformer import Transformer
from untaught.probes.hunt import hunt_in_steps
from untaught.training.run import Run
from untaught.training.settings import Settings

SEEDS = 20
MAP_TRAPS, MAP_HEADS, MAP_SEEDS = (0.0, 0.05, 0.15, 0.5, 0.85, 1.0), (1, 2, 3, 4), 3
# In an order that sketches the whole curve first and then fills it in.
NOISES = (0.03, 0.25, 0.1, 0.15, 0.06, 0.2, 0.12, 0.08, 0.0, 0.35)


def _trained(
    demo: str, settings: Settings, done: int, total: int, found: Json
) -> Generator[tuple[float, Json], None, Run]:
    """Train one of several runs, pausing after every step."""
    run = Run(demo, **settings)
    while not run.at_lap_end:
        run.train(1)
        yield (done + run.step / run.experiment.steps) / total, found
    return run


def _later_seed(settings: Settings, offset: int) -> Settings:
    return settings | {"seed": (settings["seed"] + offset) % 2**32}


def seeds(settings: Settings) -> Job:
    runs: list[Json] = []
    found: Json = {"runs": runs}
    for done in range(SEEDS):
        run = yield from _trained("agreement", _later_seed(settings, done), done, SEEDS, found)
        curves = {
            name: [record[name] for record in run.history] for name in ("examples", *run.experiment.curves)
        }
        runs.append({"click": run.metrics()["click"], **curves})
        found["medians"] = {name: np.median([each[name] for each in runs], axis=0) for name in curves}
        clicks = [each["click"] for each in runs if each["click"] is not None]
        spread = (
            f", between {min(clicks):,} and {max(clicks):,} sentences (median {np.median(clicks):,.0f})"
            if clicks
            else ""
        )
        traps = [each["trap_accuracy"][-1] for each in runs]
        low, high = f"{min(traps):.0%}", f"{max(traps):.0%}"
        ended = f"at {low} in all of them" if low == high else f"between {low} and {high}"
        found["summary"] = f"{len(clicks)} of {len(runs)} seeds clicked{spread}. Trap accuracy ended {ended}."
    yield 1, found


def blank_map() -> Json:
    return {"traps": MAP_TRAPS, "heads": MAP_HEADS, "cells": [[None for _ in MAP_TRAPS] for _ in MAP_HEADS]}


def trap_map(settings: Settings) -> Job:
    found = blank_map()
    cells = [(row, column) for row in range(len(MAP_HEADS)) for column in range(len(MAP_TRAPS))]
    scores: dict[tuple[int, int], list[float]] = {cell: [] for cell in cells}
    for done, (row, column) in enumerate(cells * MAP_SEEDS):
        seen = scores[row, column]
        trial = _later_seed(settings, len(seen)) | {"heads": MAP_HEADS[row], "trap": MAP_TRAPS[column]}
        run = yield from _trained("agreement", trial, done, len(cells) * MAP_SEEDS, found)
        seen.append(run.metrics()["trap_accuracy"])
        found["cells"][row][column] = {
            "mean": sum(seen) / len(seen),
            "low": min(seen),
            "high": max(seen),
        }
    yield 1, found


def noise_sweep(settings: Settings) -> Job:
    found: Json = {"points": []}
    for done, noise in enumerate(NOISES):
        run = yield from _trained("noisy-dice", settings | {"noise": noise}, done, len(NOISES), found)
        found["points"] = sorted(
            [*found["points"], {"noise": noise, **run.metrics()}], key=lambda point: point["noise"]
        )
    yield 1, found


def hunt(run: Run) -> Job:
    """On a copy of the weights, since the reader may train or edit meanwhile."""
    return hunt_in_steps(cast(Transformer, copy.deepcopy(run.model)), run.world, run.settings["seed"])


SWEEPS: dict[str, Callable[[Settings], Job]] = {"seeds": seeds, "map": trap_map, "noise": noise_sweep}
