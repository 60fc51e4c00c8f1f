"""Accuracy on each shape of sentence."""

from typing import TypedDict

from untaught.basics import Work, percent
from untaught.figures.kit.pointing import language
from untaught.training.moment import Moment

from ..constructions import constructions, score

TITLE = "How often it is right, by shape"


class Shape(TypedDict):
    name: str
    example: str
    seen: bool
    recall: bool
    accuracy: float


class Payload(TypedDict):
    shapes: list[Shape]
    verdict: str


def view(moment: Moment) -> Work[Payload]:
    tests, shapes = constructions(moment.settings["trap"]), list[Shape]()
    for name, (accuracy, is_recall) in score(language(moment), moment.settings["trap"]):
        example, seen = " ".join(tests[name].sentences[0]), tests[name].is_seen
        shapes.append(Shape(name=name, example=example, seen=seen, recall=is_recall, accuracy=accuracy))
        yield len(shapes) / len(tests)
    worst = min(shapes, key=lambda shape: shape["accuracy"])
    ties = sum(percent(shape["accuracy"]) == percent(worst["accuracy"]) for shape in shapes)
    if ties == len(shapes):
        verdict = f"This model scores {percent(worst['accuracy'])} on every shape."
    else:
        what = f"“{worst['name']}”" if ties == 1 else f"{ties} of the shapes"
        verdict = f"This model’s lowest score, on {what}, is {percent(worst['accuracy'])}."
    return Payload(shapes=shapes, verdict=verdict)
