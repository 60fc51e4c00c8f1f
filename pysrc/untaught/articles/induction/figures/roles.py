"""Each head's three scores over the run, and the circuit that they show."""

from typing import TypedDict

from untaught.basics import Work
from untaught.figures.kit.curves import Curve, Curves, chart, style_of
from untaught.figures.kit.pointing import language
from untaught.nn.model import with_weights
from untaught.probes.parts import all_heads, head_name
from untaught.training.moment import Moment

from ..roles import TOKENS, circuit_of, roles

TITLE = "What each head learns to look at"
MOST_POINTS = 21
_TITLES = ("the previous token", "the same token, earlier", "the token after that one")


class Payload(TypedDict):
    charts: list[Curves]
    verdict: str


def view(moment: Moment) -> Work[Payload]:
    skill, model = language(moment).skill("repeat", TOKENS), moment.model
    past = moment.run.timeline.up_to(moment.step)
    moments = {each.step: each.weights for each in past[:: len(past) // MOST_POINTS + 1]} | {
        moment.step: model.weights
    }
    scores = {}
    for step, weights in moments.items():
        scores[step * moment.curriculum.batch_size] = roles(with_weights(model, weights), skill)
        yield len(scores) / len(moments)

    def curves(role: int) -> list[Curve]:
        return [
            Curve(
                metric=head_name(head),
                name=head_name(head),
                style=style_of("", index),
                points=[(seen, float(found[role][head])) for seen, found in scores.items()],
            )
            for index, head in enumerate(all_heads(model))
        ]

    charts = [chart(moment, title, "share", curves(role)) for role, title in enumerate(_TITLES)]
    return Payload(charts=charts, verdict=circuit_of(model, scores[moment.examples])[1])
