"""Every number in softmax(QKᵀ/√d)V, for the first head."""

from typing import TypedDict

from untaught.basics import percent
from untaught.figures.kit.anatomy import Worked, dissect, final_probs, worked
from untaught.training.moment import Moment

from ..world import ARE, IS, VOCABULARY

TITLE = "The formula, with the model’s numbers"


class Payload(TypedDict):
    worked: Worked
    verdict: str


def view(moment: Moment, text: str = "", draw: int = 0) -> Payload:
    tokens = moment.experiment.prompt(text, draw).tokens
    parts = dissect(moment.model, tokens, None)
    probs, heads = final_probs(parts), list(parts.heads)
    source = (
        "The read-out turns the mix"
        if len(heads) == 1
        else "This is the first head. The read-out turns all their mixes"
    )
    return Payload(
        worked=worked(VOCABULARY.decode(tokens), parts, heads[0]),
        verdict=f"{source} into {percent(probs[IS])} for “is” and {percent(probs[ARE])} for “are”.",
    )
