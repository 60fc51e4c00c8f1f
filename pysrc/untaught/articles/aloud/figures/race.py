"""Three models, alike but for what they write before answering, trained side by side."""

from functools import lru_cache
from typing import TypedDict

from untaught import Run
from untaught.basics import Json, Work, percent, portion
from untaught.training.settings import Settings

from ..demo import WORKINGS

TITLE = "The race"
STEPS, STRIDE = 400, 20


class Payload(TypedDict):
    curves: dict[str, list[tuple[float, float]]]
    end: int
    verdict: str


def tasks(settings: Settings) -> list[Json]:
    """Each takes all three a little further, so they are done in order, by one worker."""
    return [
        {"seed": settings["seed"], "swaps": settings["swaps"], "until": step}
        for step in range(STRIDE, STEPS + 1, STRIDE)
    ]


@lru_cache(maxsize=1)
def _runners(seed: int, swaps: int) -> dict[str, Run]:
    return {working: Run("aloud", seed=seed, swaps=swaps, working=working) for working in WORKINGS}


def work(task: Json) -> Work[Payload]:
    runs, curves = _runners(task["seed"], task["swaps"]), dict[str, list[tuple[float, float]]]()
    for working, run in runs.items():
        yield from portion(run.training(task["until"]), len(curves) / 3, (len(curves) + 1) / 3)
        records = (record for record in run.history if record["step"] <= task["until"])
        curves[working] = [(record["examples"], record["answer_accuracy"]) for record in records]
    verdict = ""
    if task["until"] == STEPS:
        aloud, silent = (percent(curves[working][-1][1]) for working in ("aloud", "none"))
        verdict = f"Thinking aloud ends at {aloud}, and answering at once at {silent}."
        verdict += " There are so few games that these scores are recall." * bool(run.history[-1]["recall"])
    return Payload(curves=curves, end=STEPS * run.curriculum.batch_size, verdict=verdict)


def gather(results: list[Payload]) -> Payload:
    return results[-1] if results else Payload(curves={}, end=STEPS, verdict="")
