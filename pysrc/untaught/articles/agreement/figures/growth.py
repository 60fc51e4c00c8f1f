"""What grows under the plateau: how well the nouns' values tell the read-out their number."""

from typing import TypedDict

import numpy as np

from untaught.figures.kit.curves import Curve, Curves, Mark, chart, curve
from untaught.nn.model import Weights
from untaught.training.moment import Moment

from ..world import ARE, IS
from .embeddings import NOUNS, PLURAL

TITLE = "What grows under the plateau"

NEAR_CHANCE = 0.2


class Payload(TypedDict):
    number: Curves
    attention: Curves
    verdict: str


def number_signal(weights: Weights) -> float:
    """Each noun's value through the read-out: the plurals' mean “are minus is”, less the singulars'."""
    heads = len(weights["W_V"])
    towards_are = (weights["W_U"][:, ARE] - weights["W_U"][:, IS]).reshape(heads, -1)
    pushes = np.einsum("nd,hde,he->n", weights["W_E"][NOUNS], weights["W_V"], towards_are)
    return float(pushes[PLURAL].mean() - pushes[~PLURAL].mean())


def view(moment: Moment) -> Payload:
    batch, checkpoints = moment.curriculum.batch_size, moment.run.timeline.up_to(moment.step)
    sizes = {each.step * batch: abs(number_signal(each.weights)) for each in checkpoints}
    line = Curve(
        metric="number", name="", style="model", points=[(seen, size) for seen, size in sizes.items() if size]
    )
    number = chart(moment, "how strongly a noun’s number reaches the guess (log scale)", "log", [line])
    looks = [curve(moment, "subject_attention", "", "attention")]
    attention = chart(moment, "attention on the subject", "share", looks)
    milestones = moment.experiment.milestones(moment.history)
    click, plateau_end = milestones["click"], milestones["plateau_end"]
    verdict = "This run has not clicked."
    if click:
        number["moments"] = attention["moments"] = [Mark(value=click, name="the click")]
        verdict = "This run clicked with hardly any plateau."
    if plateau_end:
        early, late = (sizes[max(seen for seen in sizes if seen <= plateau_end * part)] for part in (0.5, 1))
        stretch = [each for each in moment.history if plateau_end / 2 <= each["examples"] <= plateau_end]
        is_flat = all(
            abs(each[name] - 0.5) <= NEAR_CHANCE for each in stretch for name in moment.curriculum.curves
        )
        when = "of the plateau, while accuracy stayed near chance" if is_flat else "of the wait for the click"
        verdict = f"Over the second half {when}, the signal went from {early:.2g} to {late:.2g}."
    return Payload(number=number, attention=attention, verdict=verdict)
