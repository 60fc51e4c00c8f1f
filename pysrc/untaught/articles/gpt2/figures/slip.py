"""The grammar article's shapes of sentence, put to the large model."""

from typing import TypedDict

from untaught.articles.grammar.constructions import constructions
from untaught.basics import Work, percent, portion
from untaught.specimen import Specimen

from ..questions import chances, verbs_right

TITLE = "How often the right verb wins, by shape of sentence"
SENTENCES = 20
SLIP = "The key to the cabinets"


class Payload(TypedDict):
    accuracies: dict[str, float]
    examples: dict[str, str]
    verdict: str
    note: str


def view(specimen: Specimen) -> Work[Payload]:
    shapes, found = constructions(0.5), dict[str, float]()
    for name, shape in shapes.items():
        span = len(found) / len(shapes), (len(found) + 1) / len(shapes)
        found[name] = yield from portion(verbs_right(specimen.model, shape.sentences[:SENTENCES]), *span)
    singular, plural = yield from portion(chances(specimen.model, SLIP, ["is", "are"]), 1, 1)
    worst = min(found, key=found.__getitem__)
    return Payload(
        accuracies=found,
        examples={name: " ".join(shape.sentences[0]) for name, shape in shapes.items()},
        verdict=f"After “{SLIP}”, it gives “is” a chance of {percent(singular)} and “are” {percent(plural)}.",
        note=f"Its lowest score is {percent(found[worst])}, as on “{' '.join(shapes[worst].sentences[0])}”.",
    )
