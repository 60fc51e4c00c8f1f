"""How far a calling game's model is from the true odds."""

from typing import TypeAlias

from untaught.figures.kit.curves import Curves, chart, curve
from untaught.training.snapshot import Snapshot

TITLE = "The last hundredth, magnified"
Payload: TypeAlias = Curves


def view(moment: Snapshot) -> Payload:
    return chart(moment, "gap to the floor (KL), log scale", "log", [curve(moment, "kl_gap", "model")])
