"""How long a whole run would take on this device."""

import time
from typing import TypedDict

from untaught.basics import Work
from untaught.figures.kit.pointing import language
from untaught.training.moment import Moment
from untaught.training.trainer import IN_BROWSER

TITLE = "The time for a run"
ENOUGH_SECONDS, MOST_STEPS = 0.3, 12
DRAWING = 1.15  # the page's own share


class Payload(TypedDict):
    seconds: float | None


def view(moment: Moment) -> Work[Payload]:
    """From real steps and a real measurement, made on a copy."""
    if not IN_BROWSER:
        return Payload(seconds=None)
    run, stage = moment.run.copy(), language(moment)
    steps: list[float] = []
    while len(steps) < 3 or (sum(steps) < ENOUGH_SECONDS and len(steps) < MOST_STEPS):
        start = time.perf_counter()
        run.curriculum.take_step(len(steps), run.model, run.memory)
        steps.append(time.perf_counter() - start)
        yield 0.5
    measuring, spent, start = stage.measuring(False), 0.0, time.perf_counter()
    for share in measuring:
        spent += time.perf_counter() - start
        yield 0.5 + share / 2
        start = time.perf_counter()
    in_full = len(stage.draws) / moment.history[0]["held_out"]
    training = sum(steps[1:]) / len(steps[1:]) * stage.steps
    return Payload(seconds=DRAWING * (training + spent * (stage.steps / stage.measure_every + in_full)))
