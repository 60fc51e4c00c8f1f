"""The size of the gradient."""

from typing import TypeAlias

from untaught.figures.kit.curves import Curves, chart, curve
from untaught.training.snapshot import Snapshot

TITLE = "How hard the weights are pushed"
Payload: TypeAlias = Curves


def view(moment: Snapshot) -> Payload:
    return chart(moment, "gradient norm", "linear", [curve(moment, "gradient_norm", "norm")])
