"""What becomes of questions about people who were kept out of the later stages."""

from typing import TypeAlias

from untaught.figures.kit.curves import Curves, chart, curve
from untaught.training.moment import Moment

TITLE = "Its answers to new questions"
Payload: TypeAlias = Curves
LINES = {
    "known_accuracy": ("known, and right", "subject"),
    "known_declined": ("known, but refused", "ordinary dotted"),
    "stranger_wrong": ("stranger, made up", "blame dashed"),
}
WHILE_READING = "In this stage the dots show it finishing sentences, but these curves are for questions."


def view(moment: Moment) -> Payload:
    curves = (curve(moment, key, *line) for key, line in LINES.items())
    is_reading = 0 < moment.step <= moment.curriculum.stages[0].end
    return chart(moment, "share of the people", "share", curves) | {"verdict": WHILE_READING * is_reading}
