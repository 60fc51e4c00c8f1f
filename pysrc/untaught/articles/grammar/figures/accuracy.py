"""Both curves, against chance."""

from typing import TypeAlias

from untaught.figures import skills
from untaught.figures.kit.curves import Curves, Mark
from untaught.training.moment import Moment

TITLE = "How often it picks the right verb"
Payload: TypeAlias = Curves


def view(moment: Moment) -> Payload:
    shown = skills.view(moment)
    shown["levels"] = [Mark(value=0.5, name="chance")]
    able = [
        each for each in moment.history if each.get("ordinary_accuracy", 0) >= 0.9 and "trap_accuracy" in each
    ]
    worst = min(able, key=lambda record: record["trap_accuracy"], default=None)
    if worst and worst["trap_accuracy"] < 0.5:
        shown["moments"] = [Mark(value=worst["examples"], name="the slip")]
    return shown
