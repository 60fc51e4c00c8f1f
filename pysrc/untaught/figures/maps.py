"""Every head's attention from every position."""

from typing import TypedDict

from untaught.basics import Matrix
from untaught.figures.kit.pointing import transformer, words_of
from untaught.probes.attention import patterns
from untaught.probes.parts import all_heads, head_name
from untaught.specimen import Specimen

TITLE = "The whole of each head’s attention"
MOST_TOKENS = 18


class Map(TypedDict):
    name: str
    shares: Matrix  # (query, key)


class Payload(TypedDict):
    words: list[str]
    maps: list[Map]


def view(specimen: Specimen, text: str | None = None, draw: int = 0) -> Payload:
    tokens = specimen.prompt(text, draw).tokens[:MOST_TOKENS]
    attention = patterns(transformer(specimen), tokens)[0].astype(float).round(2)
    maps = [Map(name=head_name(head), shares=attention[head]) for head in all_heads(transformer(specimen))]
    return Payload(words=words_of(specimen, tokens), maps=maps)
