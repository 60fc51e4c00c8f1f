"""What a text becomes before the model sees it."""

from typing import TypedDict

from untaught.basics import counted
from untaught.figures.kit.pointing import words_of
from untaught.specimen import Specimen

TITLE = "Text goes in as numbered pieces"
EXAMPLE = "strawberry, or one strawberry? 12345+6789"


class Payload(TypedDict):
    text: str
    words: list[str]
    spaced: list[bool]  # whether each has a space before what it shows
    ids: list[int]
    verdict: str


def view(specimen: Specimen, text: str = EXAMPLE) -> Payload:
    ids = specimen.tokens(text)[1:].tolist()
    words, verdict = words_of(specimen, ids), ""
    if whole := [(word, token) for word, token in zip(words, ids, strict=True) if word.isalpha()]:
        word, token = max(whole, key=lambda each: len(each[0]))
        verdict = (
            f"The model is given “{word}” as the one number {token}, "
            f"and not as {counted(len(word), 'letter')}."
        )
    pieces = specimen.model.vocabulary.decode(ids)
    spaced = [piece.startswith(" ") and bool(piece.strip()) for piece in pieces]
    return Payload(text=text, words=words, spaced=spaced, ids=ids, verdict=verdict)
