"""The reader's own example: refused if the model cannot read it, and otherwise answered beside the box."""

from typing import TypedDict

from untaught.basics import percent
from untaught.figures.kit.pointing import likeliest
from untaught.nn import ops
from untaught.specimen import Specimen

TITLE = ""
TRAINED = False


class Payload(TypedDict):
    verdict: str


def view(specimen: Specimen, text: str = "") -> Payload:
    if not text:
        return Payload(verdict="")
    prompt = specimen.prompt(text)
    probs = ops.softmax(ops.rows(specimen.model(prompt.read))[-1])
    (top,) = likeliest(specimen, prompt, probs, 1)
    return Payload(
        verdict=f"The model’s top guess for what comes next is “{top['word']}”: {percent(top['p'])}."
    )
