"""A sentence on what this very run has learned."""

from typing import TypedDict

from untaught.basics import percent
from untaught.training.moment import Moment

from ..demo import CLICK

TITLE = "What this run learned"


class Payload(TypedDict):
    verdict: str


def _lesson(ordinary: float, trap: float) -> str:
    if min(ordinary, trap) >= CLICK:
        return "This run learned to match the subject: it gets ordinary sentences and traps right."
    if trap >= CLICK and ordinary <= 1 - CLICK:
        return (
            "This run learned “the opposite of the near noun”: it gets traps "
            "right, and ordinary sentences wrong."
        )
    if ordinary >= CLICK and trap <= 1 - CLICK:
        return "This run learned to match the near noun: it gets ordinary sentences right, and traps wrong."
    if ordinary >= CLICK:
        return (
            "This run leans on both nouns: it gets ordinary sentences right, "
            f"but only {percent(trap)} of traps."
        )
    return (
        f"This run has no clean rule: it gets {percent(ordinary)} of ordinary "
        f"sentences and {percent(trap)} of traps."
    )


def view(moment: Moment) -> Payload:
    if not moment.at_lap_end:
        return Payload(verdict="")
    scores = moment.metrics()
    return Payload(verdict=_lesson(scores["ordinary_accuracy"], scores["trap_accuracy"]))
