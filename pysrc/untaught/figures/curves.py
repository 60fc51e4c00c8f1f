"""Whichever metrics an experiment says tell its story."""

from typing import TypeAlias

from untaught.figures.kit.curves import Curves, chart, curve, style_of
from untaught.training.moment import Moment

TITLE = "How it is doing"
Payload: TypeAlias = Curves


def view(moment: Moment) -> Payload:
    metrics = enumerate(moment.curriculum.curves)
    curves = [curve(moment, name, name.replace("_", " "), style_of(name, index)) for index, name in metrics]
    return chart(moment, "recall" if moment.history[-1].get("recall") else "", "linear", curves)
