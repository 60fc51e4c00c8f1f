"""How often each of the world's skills is got right."""

from typing import TypeAlias

from untaught.basics import listed, quoted
from untaught.figures.kit.curves import Curves, chart, curve, style_of
from untaught.figures.kit.pointing import language
from untaught.training.moment import Moment

TITLE = "How often it is right"
Payload: TypeAlias = Curves

RECALL = "This run trains on nearly all its tests, so from the start its scores are recall."


def view(moment: Moment) -> Payload:
    skills = enumerate(moment.curriculum.accuracies.items())
    curves = [curve(moment, metric, name, style_of(name, index)) for index, (name, metric) in skills]
    if language(moment).is_recall:
        return chart(moment, "accuracy: recall", "share", curves) | {"verdict": RECALL}
    stopped = [
        name for name, metric in moment.experiment.accuracies.items() if metric not in moment.history[-1]
    ]
    names = listed([quoted(name) for name in stopped])
    verdict = f"The curve stops for {names}: training has used up the new examples to test it on."
    return chart(moment, "accuracy on new examples", "share", curves) | {"verdict": verdict * bool(stopped)}
