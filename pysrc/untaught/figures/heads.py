"""Every head's attention from one position."""

from typing import TypedDict

from untaught.basics import Vector
from untaught.figures.kit.pointing import Place, place, transformer
from untaught.probes.attention import patterns
from untaught.probes.parts import all_heads, head_name
from untaught.specimen import Specimen

TITLE = "Where the heads look"


class Lane(TypedDict):
    name: str
    weights: Vector


class Payload(TypedDict):
    place: Place
    lanes: list[Lane]


def view(specimen: Specimen, text: str | None = None, draw: int = 0, position: int | None = None) -> Payload:
    prompt = specimen.prompt(text, draw, position)
    attention = patterns(transformer(specimen), prompt.read)[0, :, :, -1]
    lanes = [Lane(name=head_name(head), weights=attention[head]) for head in all_heads(transformer(specimen))]
    return Payload(place=place(specimen, prompt), lanes=lanes)
